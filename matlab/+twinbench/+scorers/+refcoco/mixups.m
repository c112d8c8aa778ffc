classdef mixups
    %MIXUPS Notes on boxes that were probably written in another format or scale, and on misspelt splits.

    methods (Static)

        function best = note_mixups(boxes, truth, run)
            %NOTE_MIXUPS Try the options' other values on each expression's first box, then the wider search.
            %   BEST has the box_format and box_scale that were noted, if any, as names and values.
            most_searched = 2000;
            far_outside = 1.1;  % Of the image's side.
            run.note('truth-outside-image', any(truth.box(:, 3:4) > far_outside * truth.size, 2), truth.id);
            note_similar_splits(truth, run);

            rule = run.options.answer_rule;
            if isempty(rule)
                rule = 'any';
            end
            pixels = pixels_of(boxes, rule, run.options.box_format, run.options.box_scale);
            ranked = twinbench.scorers.refcoco.ranking.best_first(boxes, pixels);
            first = ranked(twinbench.core.groups.opens_run(boxes.item(ranked)), 1);
            leading = twinbench.scorers.refcoco.ranking.rows_of(boxes, first);
            [best, hits] = note_other_frame(leading, pixels(first, :), rule, truth, run);
            % A pair of values that hits only a few may just be near the true reading.
            if 2 * hits > numel(first)
                return
            end
            sample = first(1:1 + floor(numel(first) / most_searched):end, 1);
            [item, every] = deal(boxes.item(sample, 1), (1:numel(truth.id))');
            found = twinbench.kit.box_mixups.find_reading(pixels(sample, :), item, truth.box, every, ...
                                                          'xyxy', truth.size, [], [1, -1]);
            if ~isempty(found)
                twinbench.kit.box_notes.note_reading(found, 'xyxy', {'shifted-items', 'shifted-ids'}, run);
            end
        end

    end
end

function note_similar_splits(truth, run)
    names = unique([truth.split(1); truth.split(~strcmp(truth.split, truth.split{1}), 1)]);
    [~, ~, place] = unique(cellfun(@(name) folded(name), names, 'UniformOutput', false));
    run.note('similar-splits', ~twinbench.core.groups.is_first(place(:)), names);
end

function name = folded(name)
    % Only ASCII letters and blanks are touched, which is the same in both languages.
    is_capital = name >= 'A' & name <= 'Z';
    name(is_capital) = lower(name(is_capital));
    name = name(~ismember(name, [' ', char(9:13)]));
end

function [best, most] = note_other_frame(boxes, pixels, rule, truth, run)
    % The values that were noted and their hits, or none and 0.
    hits = @(some, box_format, box_scale) ...
        nnz(are_hits(pixels_of(some, rule, box_format, box_scale), truth.box(some.item, :)));
    [is_hit, total] = deal(are_hits(pixels, truth.box(boxes.item, :)), numel(truth.id));
    [given, missed] = deal(nnz(is_hit), twinbench.scorers.refcoco.ranking.rows_of(boxes, ~is_hit));
    [best, most] = deal({}, given);
    % The given format goes first, so that it stays where records state their own.
    formats = twinbench.core.groups.unique_stable([{run.options.box_format}, ...
                                                   twinbench.kit.box_options.formats()]);
    for box_scale = twinbench.kit.box_options.scales()
        for box_format = formats'
            % A gain of a tenth must come from the misses, which are few for a good system.
            if 10 * nnz(~is_hit) >= total && 10 * hits(missed, box_format{1}, box_scale{1}) >= total
                count = hits(boxes, box_format{1}, box_scale{1});
                if count > most
                    [best, most] = deal({'box_format', box_format{1}, 'box_scale', box_scale{1}}, count);
                end
            end
        end
    end
    if 10 * (most - given) < total
        [best, most] = deal({}, 0);
    end
    run.note('other-frame', most, 'given', given, 'total', total, best{:});
end

function pixels = pixels_of(boxes, rule, box_format, box_scale)
    corners = twinbench.scorers.refcoco.ranking.as_corners(boxes, rule, box_format);
    pixels = twinbench.kit.box_options.in_pixels(corners, box_scale, boxes.size, boxes.frame);
end

function is_hit = are_hits(pixels, true_boxes)
    is_hit = twinbench.kit.boxes.iou(pixels, true_boxes, false) >= 0.5;
end
