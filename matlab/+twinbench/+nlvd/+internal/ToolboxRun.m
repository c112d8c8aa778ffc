classdef ToolboxRun
    %TOOLBOXRUN One result file, scored once as published, with the published toolbox's outputs.

    properties (Access = private)
        folder
        options
        quirks
        items
    end

    methods

        function self = ToolboxRun(file, title, dataset, root, given)
            %TOOLBOXRUN Score FILE with the options in the struct GIVEN.
            self.folder = twinbench.nlvd.toolbox.result_folder(root, dataset, title);
            gt = twinbench.nlvd.toolbox.annotation_folder(root, dataset);
            pairs = [fieldnames(given), struct2cell(given)]';
            reading = twinbench.engine.evaluation.read_inputs('nlvd', file, gt, pairs(:)');
            self.options = reading.run.options;
            self.quirks = twinbench.core.catalog.quirks_of(reading.run.entry, 'published');
            % The published functions use given thresholds to the last bit, which options do not.
            for name = {'acc_thresholds', 'ap_thresholds'}
                if isfield(given, name{1}) && ~isempty(given.(name{1})) && ...
                        isnumeric(given.(name{1}))
                    self.options.(name{1}) = reshape(double(given.(name{1})), 1, []);
                end
            end
            if isfield(given, 'acc_thresholds') && ~isempty(given.acc_thresholds)
                self.quirks = setdiff(self.quirks, {'threshold-0.3'});
            end
            self.items = twinbench.scorers.nlvd.scoring.score(reading.data.content, self.options, self.quirks, ...
                                                       reading.run);
            twinbench.core.layout.print_notes(reading.run.notes.worded(reading.run.entry, self.quirks));
        end

        function [top, grid] = localization(self, keep)
            %LOCALIZATION Write and return what EVAL_LOCALIZATION does.
            data = self.items.localizations.top_iou';
            top = struct('data', data, 'median', median(data), 'mean', mean(data));
            grid = twinbench.scorers.nlvd.scoring.accuracy(self.items.localizations, self.options.ranks);
            summary = sprintf('\ntopOverlap median: %.3f \ntopOverlap mean: %.3f \n', ...
                              top.median, top.mean);
            self.write_text('ACC.txt', [sprintf('%.3f ', grid(:, 1)), summary]);
            if keep
                self.write_mat('ACC.mat', 'ACC', grid);
                self.write_mat('topOverlap.mat', 'topOverlap', top);
            end
        end

        function [global_ap, global_curves, mean_ap, text_curves] = detection(self, keep)
            %DETECTION Write and return what EVAL_DETECTION does.
            detections = self.items.detections;
            thresholds = self.options.ap_thresholds;
            level = self.options.level;
            stems = arrayfun(@(threshold) sprintf('level%d_th%.1f', level, threshold), ...
                             thresholds, 'UniformOutput', false);
            if keep && numel(unique(stems)) < numel(stems)
                error('twinbench:nlvd:thresholdNames', ...
                      'Saved files name a threshold to one decimal, so two of these would clash.');
            end

            [global_ap, mean_ap] = twinbench.scorers.nlvd.detection.average_precisions(detections, ...
                                                                              self.quirks);
            % The misspelling is the published file's.
            self.write_text(sprintf('level%d_AP.txt', level), ...
                            sprintf('threhshold: %.1f\tgAP: %f\tmAP: %f\n', ...
                                    [thresholds; global_ap; mean_ap]));

            [global_curves, text_curves] = deal(cell(size(thresholds)));
            for k = 1:numel(thresholds)
                [whole.PREC, whole.REC] = twinbench.scorers.nlvd.detection.curve(detections, k);
                global_curves{k} = whole;
                text_curves{k} = phrase_curves(detections, k);
                if keep
                    self.write_mat([stems{k}, '_global_PR.mat'], 'global_PREC_REC', whole);
                    self.write_mat([stems{k}, '_text_PR.mat'], 'text_PREC_REC', text_curves{k});
                end
            end
        end

    end

    methods (Access = private)

        function file = output_path(self, name)
            file = fullfile(self.folder, [self.options.subset, '_', name]);
        end

        function write_text(self, name, text)
            twinbench.formats.output.write_whole(self.output_path(name), text);
            fprintf('%s\n%s', self.output_path(name), text);
        end

        function write_mat(self, name, variable, value)
            variables.(variable) = value;
            twinbench.formats.output.write_mat(self.output_path(name), variables);
        end

    end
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
