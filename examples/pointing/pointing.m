classdef pointing
    %POINTING A benchmark of one's own: point at what a phrase names. pointing.py is its twin.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Sort the phrases, so that their order in the file changes no signature or interval.
            %   TRUTH has a row for each: ids, images, and boxes [x1, y1, x2, y2] in pixels.
            phrases = twinbench.formats.records.read(gt, 'phrase', run);
            [truth.ids, order] = sort(phrases.texts('id', true));
            images = phrases.texts('image');
            boxes = phrases.matrix('box', 4);
            truth.images = images(order);
            truth.boxes = boxes(order, :);
        end

        function data = read(pred, run)
            %READ Put each point beside its phrase. Without labels, each point stands for a phrase.
            set_aside = true;
            answers = twinbench.formats.records.read(pred, 'answer', run, set_aside);
            ids = answers.texts('id', true);
            given = answers.matrix('point', 2);
            data.truth = run.truth();
            if isempty(data.truth)
                data.truth = struct('ids', {ids});
            end
            row = twinbench.formats.records.line_up(ids, data.truth.ids, run, 'unknown-phrases', ...
                                                    [], [], answers.sound);
            data.points = nan(numel(data.truth.ids), 2);
            data.points(row(row > 0), :) = given(row > 0, :);
            % A faulty answer is a miss. Were its phrase left out, the fault would raise the score.
            data.points(row(row > 0 & ~answers.sound), :) = NaN;
            data.answered = ismember((1:numel(data.truth.ids))', row);
            run.note('missing-left-out', ~data.answered, data.truth.ids);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The phrases with their boxes, in hundredths of a pixel.
            parts = {data.truth.ids, data.truth.images, 100 * data.truth.boxes};
        end

        function scored = score(data, run)
            %SCORE Mark the points that lie in their box, or near enough.
            low = data.truth.boxes(:, 1:2) - run.options.margin;
            high = data.truth.boxes(:, 3:4) + run.options.margin;
            parts.hits = all(data.points >= low & data.points <= high, 2);
            parts.phrases = data.answered | ~run.has('missing-left-out');
            scored = struct('item', {data.truth.ids}, 'score', parts.hits, ...
                            'unit', {data.truth.images}, 'parts', parts);
        end

        function metrics = reduce(sums, ~)
            %REDUCE The share of the counted phrases that are hit, and their number.
            metrics = {'accuracy', twinbench.kit.rates.ratio(sums.hits, sums.phrases)
                       'phrases', sums.phrases};
        end

    end
end
