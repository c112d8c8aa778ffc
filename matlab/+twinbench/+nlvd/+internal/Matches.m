classdef Matches
    %MATCHES How the boxes of the positive entries meet their own true boxes, at one threshold.
    %   The entries are selected and matched again, which is quick; keeping them would double the
    %   memory of every report.

    properties (Constant)
        error_names = {'poor localization'; 'duplicate'; 'another phrase''s region'; ...
                       'negative image'; 'background'; 'missed'}
        no_error = 0
        poor = 1
        duplicate = 2
        other_phrase = 3
        negative = 4
        background = 5
        missed = 6
    end

    properties (SetAccess = private)
        truth
        results
        entries
        threshold
        alive % Of each copy of a true box.
        copy % Of each box: the live copy that it overlaps most.
        iou
        correct
    end

    methods

        function self = Matches(items, level, threshold, quirks)
            run = twinbench.core.Run.of('nlvd');
            self.truth = items.truth;
            self.results = items.detections.results;
            self.threshold = threshold;
            self.entries = twinbench.scorers.nlvd.entries.select_entries(self.truth, self.results, ...
                                                                  level, quirks, run);
            [self.alive, best, self.correct] = ...
                twinbench.scorers.nlvd.detection.match(self.entries, self.truth, threshold, quirks, run);
            self.copy = self.entries.pair_copy(best, 1);
            self.iou = self.entries.pair_iou(best, 1);
        end

        function found = corners(self, boxes)
            %CORNERS The coordinates of some of the boxes; zeros for a dummy box.
            line = self.entries.line(self.entries.box_entry(boxes), 1);
            found = zeros(numel(boxes), 4);
            first = twinbench.scorers.nlvd.results.first_boxes(self.results, line(line > 0));
            position = self.entries.box_position(boxes(line > 0), 1);
            found(line > 0, :) = self.results.boxes(first + position - 1, :);
        end

        function cause = causes(self, boxes)
            %CAUSES The kind of error of each of these boxes, or no_error.
            least_poor_iou = 0.1;
            cause = repmat(self.background, numel(boxes), 1);
            cause(self.iou(boxes) >= least_poor_iou) = self.poor;
            cause(self.iou(boxes) > self.threshold) = self.duplicate;
            cause(self.correct(boxes)) = self.no_error;
            astray = twinbench.core.groups.where(cause == self.background);
            if ~isempty(astray)
                cause(astray(on_other_phrase(self, boxes(astray, 1)))) = self.other_phrase;
            end
        end

    end
end

function marked = on_other_phrase(matches, boxes)
    % The boxes that would be correct for another phrase of their image.
    truth = matches.truth;
    entry = matches.entries.box_entry(boxes, 1);
    text = matches.entries.text(entry, 1);
    predicted = matches.corners(boxes);
    query = truth.positive(twinbench.core.groups.expand([], truth.box_count), 1);
    limit = twinbench.scorers.nlvd.ids.id_limit();
    true_text = mod(query, limit);
    ends_of = @(image) [0; cumsum(accumarray(image, 1, [numel(truth.images), 1]))];
    [image, order] = sort(matches.entries.image_index(entry, 1));
    ends = ends_of(image);
    true_ends = ends_of(floor(query / limit) + 1);
    marked = false(size(boxes));
    for k = unique(image)'
        own = order(ends(k) + 1:ends(k + 1), 1);
        regions = true_ends(k) + 1:true_ends(k + 1);
        fits = all_ious(predicted(own, :), truth.boxes(regions, :)) > matches.threshold;
        marked(own) = any(fits & text(own, 1) ~= true_text(regions, 1)', 2);
    end
end

function iou = all_ious(a, b)
    % PIXEL_IOU of every pair, without listing the pairs; 0 or NaN where none meet.
    side = @(k) max(min(a(:, k + 2), b(:, k + 2)') - max(a(:, k), b(:, k)') + 1, 0);
    shared = side(1) .* side(2);
    iou = shared ./ (twinbench.kit.boxes.area(a, true) + twinbench.kit.boxes.area(b, true)' - shared);
end
