classdef verdicts
    %VERDICTS What became of each table, judged from the overlaps of true and predicted tables.

    methods (Static)

        function verdicts = judge(shares)
            %JUDGE Give each true table one verdict, which its predictions share. The rest are spurious.
            %   SHARES has true_unit and true_size for each true table, pred_unit and pred_size for each
            %   predicted one, and left (true), right (predicted) and shared for pairs. Sizes are areas,
            %   glyphs or relations.
            %
            %   VERDICTS has true_unit and pred_unit, and a word for each table in truth and pred. A true
            %   table that is right, loose or tight has a partner and their iou; others have 0 for both.

            right_iou = 0.9;
            mostly = 0.5;
            most_in_pieces = 1.1; % Pieces that add up to more of a table than this repeat each other.
            noise = twinbench.kit.items.noise();

            pairs = twinbench.kit.verdicts.best_first(shares);
            holds = pairs.shared >= (mostly - noise) * pairs.true_size;
            is_piece = pairs.shared >= (mostly - noise) * pairs.pred_size;
            count = numel(shares.true_unit);
            state = struct('true_unit', shares.true_unit, 'pred_unit', shares.pred_unit, ...
                           'truth', {repmat({'missed'}, count, 1)}, ...
                           'pred', {repmat({'spurious'}, numel(shares.pred_unit), 1)}, ...
                           'partner', zeros(count, 1), 'iou', zeros(count, 1));

            is_right = one_to_one(pairs, pairs.iou >= right_iou);
            state = settle(state, pairs, 'right', is_right);
            holding = holds & state.is_open;
            state = settle(state, pairs, 'merged', holding & total(pairs.right, holding) > 1);
            pieces = is_piece & state.is_open;
            apart = total(pairs.left, pieces .* pairs.shared) <= (most_in_pieces + noise) * pairs.true_size;
            state = settle(state, pairs, 'split', pieces & apart & total(pairs.left, pieces) > 1);
            paired = one_to_one(pairs, (holds | is_piece) & state.is_open);
            larger = pairs.pred_size > (1 + noise) * pairs.true_size;
            state = settle(state, pairs, 'loose', paired & larger);
            state = settle(state, pairs, 'tight', paired & ~larger);

            partners = twinbench.core.groups.take(pairs, is_right | paired);
            verdicts = rmfield(state, 'is_open');
            verdicts.partner(partners.left) = partners.right;
            verdicts.iou(partners.left) = partners.iou;
        end

        function counts = count_verdicts(verdicts, unit_count)
            %COUNT_VERDICTS Count each unit's true tables by verdict, and its spurious predictions.

            per_unit = @(units) twinbench.core.groups.sum_by(units, 1, unit_count);
            counts.true_tables = per_unit(verdicts.true_unit);
            counts.predicted_tables = per_unit(verdicts.pred_unit);
            for name = [{'right'}, twinbench.kit.verdicts.error_names()]
                counts.(name{1}) = per_unit(verdicts.true_unit(strcmp(verdicts.truth, name{1})));
            end
            counts.spurious = per_unit(verdicts.pred_unit(strcmp(verdicts.pred, 'spurious')));
        end

        function content = error_table(counts, relations, totals)
            %ERROR_TABLE The sums of COUNT_VERDICTS, with what each is out of.
            %   For structure, RELATIONS lists the wrong ones by kind and direction, and TOTALS has the
            %   numbers of true and of predicted relations.

            content.error = [twinbench.kit.verdicts.error_names(), {'right'}]';
            content.count = cellfun(@(name) sum(counts.(name)), content.error);
            wholes = [sum(counts.true_tables); sum(counts.predicted_tables)];
            content.out_of = wholes(1 + strcmp(content.error, 'spurious'));
            if nargin < 2
                return
            end
            kinds = {'missed', 'false'};
            for k = 1:2
                for direction = {'horizontal', 'vertical'}
                    content.error{end + 1} = sprintf('%s %s relation', kinds{k}, direction{1});
                    content.count(end + 1) = nnz(strcmp(relations.kind, kinds{k}) & ...
                                                 strcmp(relations.direction, direction{1}));
                    content.out_of(end + 1) = totals(k);
                end
            end
        end

        function content = threshold_curves(thresholds, correct, n_gt, n_pred)
            %THRESHOLD_CURVES F1, precision and recall, given how many items are correct at each threshold.

            wholes = [(n_gt + n_pred) / 2, n_pred, n_gt];
            names = repmat({'F1', 'precision', 'recall'}, numel(thresholds), 1);
            y = correct(:) ./ (wholes + (wholes == 0));
            content = struct('curve', {names(:)}, 'x', repmat(thresholds(:), 3, 1), 'y', y(:));
        end

        function pairs = best_first(shares)
            %BEST_FIRST The pairs of SHARES that share anything, by falling IoU. See also JUDGE.
            %   PAIRS has the columns left, right, shared, true_size, pred_size and iou, to nine decimals.

            pairs = struct('left', shares.left, 'right', shares.right, 'shared', shares.shared);
            pairs = twinbench.core.groups.take(pairs, shares.shared > 0);
            pairs.true_size = shares.true_size(pairs.left, 1);
            pairs.pred_size = shares.pred_size(pairs.right, 1);
            either = pairs.true_size + pairs.pred_size - pairs.shared;
            pairs.iou = floor(pairs.shared ./ either * 1e9 + 0.5) / 1e9;
            [~, order] = sort(-pairs.iou);
            pairs = twinbench.core.groups.take(pairs, order);
        end

        function names = error_names()
            %ERROR_NAMES What can go wrong with a table, as a row. See also COUNT_VERDICTS.

            names = {'missed', 'spurious', 'split', 'merged', 'loose', 'tight'};
        end

    end
end

function state = settle(state, pairs, verdict, chosen)
    state.truth(pairs.left(chosen)) = {verdict};
    state.pred(pairs.right(chosen)) = {verdict};
    [is_missed, is_spurious] = deal(strcmp(state.truth, 'missed'), strcmp(state.pred, 'spurious'));
    state.is_open = is_missed(pairs.left, 1) & is_spurious(pairs.right, 1);
end

function chosen = one_to_one(pairs, chosen)
    chosen(chosen) = twinbench.kit.matching.greedy_match(pairs.left(chosen), ...
                                                         pairs.right(chosen));
end

function sums = total(group, values)
    % For each row, the sum over its group.
    sums = twinbench.core.groups.sum_by(group, values, max([group; 1]));
    sums = sums(group, 1);
end
