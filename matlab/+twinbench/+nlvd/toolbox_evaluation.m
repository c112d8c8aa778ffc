classdef toolbox_evaluation
    %TOOLBOX_EVALUATION The outputs and files of the published toolbox's evaluation functions.

    methods (Static)

        function scored = score_file(file, title, dataset, root, given)
            %SCORE_FILE Score FILE once for both kinds of output, with the options in the struct GIVEN.
            %   SCORED has the output folder, the run and the detail of the scores.
            folder = twinbench.nlvd.toolbox.result_folder(root, dataset, title);
            gt = twinbench.nlvd.toolbox.annotation_folder(root, dataset);
            pairs = [fieldnames(given), struct2cell(given)]';
            reading = twinbench.engine.evaluation.read_inputs('nlvd', file, gt, pairs(:)');
            quirks = twinbench.core.catalog.quirks_of(reading.run.entry, 'published');
            if isfield(given, 'acc_thresholds') && ~isempty(given.acc_thresholds)
                quirks = setdiff(quirks, {'threshold-0.3'});
            end
            run = reading.run.under(quirks);
            % The published functions use given thresholds to the last bit, which options do not.
            for name = {'acc_thresholds', 'ap_thresholds'}
                if isfield(given, name{1}) && ~isempty(given.(name{1})) && isnumeric(given.(name{1}))
                    run.settle(name{1}, reshape(double(given.(name{1})), 1, []));
                end
            end
            items = twinbench.scorers.nlvd.scoring.score(reading.data, run);
            twinbench.core.layout.print_notes(run.notes.worded(run.entry, quirks));
            scored = struct('folder', folder, 'run', run, 'detail', items.detail);
        end

        function [top, grid] = localization(scored, keep)
            %LOCALIZATION Print, write and return what EVAL_LOCALIZATION does.
            data = scored.detail.localizations.top_iou';
            top = struct('data', data, 'median', median(data), 'mean', mean(data));
            grid = twinbench.scorers.nlvd.scoring.accuracy(scored.detail.localizations, ...
                                                           scored.run.options.ranks);
            summary = sprintf('\ntopOverlap median: %.3f \ntopOverlap mean: %.3f \n', ...
                              top.median, top.mean);
            text = [sprintf('%.3f ', grid(:, 1)), summary];
            write_text(scored, 'ACC.txt', text);
            fprintf('ACC %s', text);
            if keep
                write_mat(scored, 'ACC.mat', 'ACC', grid);
                write_mat(scored, 'topOverlap.mat', 'topOverlap', top);
            end
        end

        function [global_ap, global_curves, mean_ap, text_curves] = detection(scored, keep)
            %DETECTION Print, write and return what EVAL_DETECTION does.
            detections = scored.detail.detections;
            thresholds = scored.run.options.ap_thresholds;
            level = scored.run.options.level;
            stems = arrayfun(@(threshold) sprintf('level%d_th%.1f', level, threshold), ...
                             thresholds, 'UniformOutput', false);
            if keep && numel(unique(stems)) < numel(stems)
                error('twinbench:nlvd:thresholdNames', ...
                      'Saved files name a threshold to one decimal, so two of these would clash.');
            end

            [global_ap, mean_ap] = ...
                twinbench.scorers.nlvd.detection.average_precisions(detections, scored.run);
            % The misspelling is the published file's.
            write_text(scored, sprintf('level%d_AP.txt', level), ...
                       sprintf('threhshold: %.1f\tgAP: %f\tmAP: %f\n', ...
                               [thresholds; global_ap; mean_ap]));
            fprintf('gAP with threshold %.1f is %f\nmAP with threshold %.1f is %f\n', ...
                    [thresholds; global_ap; thresholds; mean_ap]);

            [global_curves, text_curves] = deal(cell(size(thresholds)));
            for k = 1:numel(thresholds)
                [whole.PREC, whole.REC] = twinbench.scorers.nlvd.detection.curve(detections, k);
                global_curves{k} = whole;
                text_curves{k} = phrase_curves(detections, k);
                if keep
                    write_mat(scored, [stems{k}, '_global_PR.mat'], 'global_PREC_REC', whole);
                    write_mat(scored, [stems{k}, '_text_PR.mat'], 'text_PREC_REC', text_curves{k});
                end
            end
        end

    end
end

function file = output_path(scored, name)
    file = fullfile(scored.folder, [scored.run.options.subset, '_', name]);
end

function write_text(scored, name, text)
    twinbench.formats.output.write_whole(output_path(scored, name), text);
end

function write_mat(scored, name, variable, value)
    variables.(variable) = value;
    twinbench.formats.output.write_mat(output_path(scored, name), variables);
end

function curves = phrase_curves(detections, column)
    phrase_count = 100;
    positives = detections.phrase_positives(1:min(end, phrase_count));
    curves = struct('text_id', {}, 'PREC', {}, 'REC', {});
    for k = find(positives > 0)'
        [precision, recall] = twinbench.scorers.nlvd.detection.curve(detections, column, k);
        curves(k) = struct('text_id', sprintf('%d', detections.phrase_text(k)), ...
                           'PREC', precision, 'REC', recall);
    end
end
