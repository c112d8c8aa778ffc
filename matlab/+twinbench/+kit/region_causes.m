classdef region_causes
    %REGION_CAUSES Causes that concern whole tables, for the benchmarks that find tables on pages.
    %   A blame is what twinbench.kit.verdicts.judge returns, but its words are the names of causes,
    %   with '' for a table that has none. A standing has a run's score, and each unit's loss in any
    %   measure. A unit is a page or a document.

    methods (Static)

        function blame = blame_tables(verdicts, needs_exact)
            %BLAME_TABLES Name each verdict's cause. With NEEDS_EXACT, any IoU below 1 loses.
            blame = verdicts;
            for side = {'truth', 'pred'}
                words = verdicts.(side{1});
                blame.(side{1})(:) = {''};
                for name = twinbench.kit.verdicts.error_names()
                    blame.(side{1})(strcmp(words, name{1})) = {[name{1}, ' tables']};
                end
            end
            near = strcmp(verdicts.truth, 'right') & verdicts.iou < 1 & needs_exact;
            blame.truth(near) = {'edges slightly off'};
            blame.pred(verdicts.partner(near)) = {'edges slightly off'};
        end

        function found = table_causes(blame, current, mend)
            %TABLE_CAUSES Each cause in BLAME, by name. It counts true tables, or else predicted ones.
            %   MEND(NAME) gives the standing without that cause.
            names = setdiff([blame.truth; blame.pred; {''}], {''; 'published quirks'});
            found = no_causes();
            for k = 1:numel(names)
                [truth, pred] = deal(strcmp(blame.truth, names{k}), strcmp(blame.pred, names{k}));
                mended = mend(names{k});
                marks = pred;
                if any(truth)
                    marks = truth;
                end
                units = [blame.true_unit(truth, 1); blame.pred_unit(pred, 1)];
                worst = twinbench.kit.region_causes.worst_units(units, current.loss - mended.loss);
                found(k, 1) = twinbench.kit.causes.cause(names{k}, nnz(marks), numel(marks), mended.score, ...
                                                         worst);
            end
        end

        function found = quirk_cause(quirks, current, score_under, run)
            %QUIRK_CAUSE The cause "published quirks". Its count is 0 unless these QUIRKS lower the score.
            mended = current;
            if any(cellfun(@(name) run.has(name), quirks))
                mended = score_under(twinbench.kit.region_causes.without_quirks(quirks, run));
            end
            [gain, noise] = deal(current.loss - mended.loss, twinbench.kit.items.noise());
            worst = twinbench.kit.region_causes.worst_units(find(gain > noise), gain);
            count = numel(worst) * (mended.score > current.score + noise);
            found = twinbench.kit.causes.cause('published quirks', count, numel(gain), mended.score, worst);
        end

        function other = without_quirks(quirks, run)
            %WITHOUT_QUIRKS The run with these quirks off, and with notes that nobody sees.
            names = {run.entry.quirks.name};
            is_on = cellfun(@(name) run.has(name) && ~any(strcmp(name, quirks)), names);
            other = run.under(names(is_on), twinbench.core.Notes());
        end

        function distinct = worst_units(units, gain)
            %WORST_UNITS The distinct UNITS, from the one that gains most.
            distinct = reshape(unique(units), [], 1);
            distinct = distinct(twinbench.kit.items.largest_first(gain(distinct)), 1);
        end

        function [true_marks, pred_marks] = in_focus(truth, pred, name)
            %IN_FOCUS Mark the tables of a drawing that have this cause, or all if none has.
            has_none = ~any(strcmp([truth; pred], name));
            [true_marks, pred_marks] = deal(strcmp(truth, name) | has_none, strcmp(pred, name) | has_none);
        end

        function layers = box_layers(role, boxes, is_marked, labels)
            %BOX_LAYERS The unmarked boxes as a faint layer, and then the marked ones.
            layer = @(own, is_faint) twinbench.kit.drawings.box_layer(role, boxes(own, :), labels(own), ...
                                                                      is_faint);
            layers = [layer(~is_marked, true), layer(is_marked, false)];
        end

        function text = describe(blame, truth, pred, name, score)
            %DESCRIBE Word what became of the tables that are drawn, which TRUTH and PRED mark.
            %   An empty NAME leaves the cause out.
            own = truth & strcmp(blame.truth, name);
            count = nnz(own) + ~any(own) * nnz(pred & strcmp(blame.pred, name));
            iou = blame.iou(own & blame.partner > 0);
            [detail, predicted] = deal('', 'none');
            if ~isempty(iou)
                detail = [', IoU ', twinbench.kit.region_causes.cut_to_three(min(iou))];
            end
            if numel(iou) > 1
                detail = [detail, ' at worst'];
            end
            if any(pred)
                predicted = sprintf('%d', nnz(pred));
            end
            text = sprintf('Score %s. %s, %s predicted.', twinbench.kit.region_causes.cut_to_three(score), ...
                           twinbench.core.grammar.counted(nnz(truth), 'true table'), predicted);
            if count > 0 && ~isempty(name)
                text = [sprintf('%s %s%s: %d', text, upper(name(1)), name(2:end), count), detail, '.'];
            end
        end

        function text = cut_to_three(value)
            %CUT_TO_THREE Three decimals, rounded down so that a near miss never reads as a hit.
            text = sprintf('%.3f', floor(1000 * value + 1e-6) / 1000);
        end

    end
end

function found = no_causes()
    found = repmat(twinbench.kit.causes.cause('', 0, 0, 0, []), 0, 1);
end
