classdef sheets
    %SHEETS The numbers of a table, before any format: a row for each system.
    %   A sheet is a struct of:
    %       corner, headings, labels  a text, a cell row and a cell column
    %       cells          a struct matrix; see BLANK
    %       closing        how many of the last rows sum up the others
    %       footnotes      a cell column of lines
    %       before, after  the columns that CSV has in place of the labels and footnotes: a cell with
    %                      a row of headings over a row of columns
    %       quoted         a cell with rows of a text and a cell, for figures that a footnote quotes

    methods (Static)

        function one = blank()
            %BLANK A cell without a number. Its fields are:
            %       value, ends  the number and its interval, or NaN
            %       percent      what turns it into percent; NaN if it is not a share
            %       sense        1 if the highest is best, -1 if the lowest, 0 if neither
            %       rivals       the same text for the cells of which one is best
            %       role         'score', 'change', which shows its sign, or 'p'
            %       stand_in     what a published tool gives in place of no number, or NaN
            one = struct('value', NaN, 'ends', [NaN, NaN], 'percent', NaN, 'sense', 0, 'rivals', '', ...
                         'role', 'score', 'stand_in', NaN);
        end

        function refuse(varargin)
            %REFUSE Raise the error for a table that cannot be made.
            error('twinbench:tabulate:usage', varargin{:});
        end

        function [places, keys] = chosen_columns(lineup, metrics)
            %CHOSEN_COLUMNS Each metric under every setting, or under one if written as in 'strict f1'.
            %   PLACES, of the settings, and KEYS are rows.
            by_setting = repmat({cell(1, 0)}, size(lineup.settings));
            for metric = metrics
                key = metric{1};
                chosen = 1:numel(by_setting);
                is_named = cellfun(@(name) strncmp(key, [name, ' '], numel(name) + 1), lineup.settings);
                if any(is_named)
                    chosen = find(is_named, 1);
                    key = key(numel(lineup.settings{chosen}) + 2:end);
                end
                for k = chosen
                    if ~any(strcmp(key, by_setting{k}))
                        by_setting{k}{end + 1} = key;
                    end
                end
            end
            keys = [cell(1, 0), by_setting{:}];
            places = twinbench.core.groups.expand(ones(numel(by_setting), 1), cellfun(@numel, by_setting)')';
        end

        function sheet = by_system(lineup, metrics, keeps_blanks)
            %BY_SYSTEM A row for each system. A column that no report has stays if KEEPS_BLANKS.
            scored = twinbench.analysis.lineups.scored(lineup);
            if isempty(metrics) || isempty(scored)
                metrics = lineup.keys;
            end
            [places, keys] = twinbench.analysis.sheets.chosen_columns(lineup, metrics);
            is_kept = true(size(keys));
            for k = 1:numel(keys)
                if ~any_has(scored, keys{k})
                    twinbench.analysis.sheets.refuse(['No report has the metric %s. ', ...
                                                      'Give keys of their metrics.'], keys{k});
                end
                is_kept(k) = keeps_blanks || any_has(lineup.reports(:, places(k)), keys{k});
            end
            [places, keys] = deal(places(1, is_kept), keys(1, is_kept));
            cells = repmat(twinbench.analysis.sheets.blank(), numel(lineup.names), numel(keys));
            signatures = cell(size(lineup.names));
            for row = 1:numel(lineup.names)
                cited = {};
                for k = twinbench.core.groups.where(is_report(lineup.reports(row, :)))'
                    report = lineup.reports{row, k};
                    is_own = places == k;
                    if any(is_own)
                        cells(row, is_own) = twinbench.analysis.sheets.cells_of(report, keys(is_own));
                    end
                    cited{end + 1} = report.signature; %#ok<AGROW>
                end
                signatures{row} = strjoin(cited, ' ');
            end
            headings = cellfun(@twinbench.analysis.sheets.joined, reshape(lineup.settings(places), 1, []), ...
                               keys, 'UniformOutput', false);
            sheet = struct('corner', '', 'headings', {headings}, 'labels', {lineup.names}, 'cells', cells, ...
                           'closing', 0, 'footnotes', {twinbench.analysis.sheets.footnotes(lineup)}, ...
                           'before', {{'name'; lineup.names}}, 'after', {{'signature'; signatures}}, ...
                           'quoted', {cell(0, 2)});
        end

        function sheet = with_differences(sheet, comparison)
            %WITH_DIFFERENCES Close the two rows of a comparison with B minus A and its p-value.
            [a, b, how, keys] = deal(comparison.a, comparison.b, comparison.resampling, sheet.headings);
            known = comparison.differences.keys();
            found = comparison.differences.values();
            wanted = yet_to_resample(b, keys, known);
            if ~isempty(wanted)
                further = ...
                    twinbench.analysis.pairing.paired_differences(a, b, wanted, how.resamples, how.seed);
                [known, found] = deal([known, wanted], [found, num2cell(further)]);
            end
            closing = repmat(twinbench.analysis.sheets.blank(), 2, numel(keys));
            [~, place] = ismember(keys, known);
            for k = 1:numel(keys)
                closing(1, k).value = sheet.cells(2, k).value - sheet.cells(1, k).value;
                closing(1, k).percent = sheet.cells(2, k).percent;
                closing(1, k).role = 'change';
                closing(2, k).role = 'p';
                if place(k) && isfinite(closing(1, k).value)
                    closing(1, k).ends = found{place(k)}.interval;
                    closing(2, k).value = found{place(k)}.p;
                end
            end
            sheet.labels = [sheet.labels; {[sheet.labels{2}, ' - ', sheet.labels{1}]; 'p'}];
            sheet.cells = [sheet.cells; closing];
            sheet.closing = 2;
            sheet.footnotes = [{['paired ', twinbench.core.layout.resampling_text(how)]}; sheet.footnotes];
            sheet.before = {'name'; sheet.labels};
            sheet.after = {'signature'; [{a.signature}; repmat({b.signature}, 3, 1)]};
        end

        function cells = cells_of(report, keys)
            %CELLS_OF A struct row with a cell for each key, also for one that the report lacks.
            entry = twinbench.core.catalog.entry(report.benchmark);
            [is_share, sense] = twinbench.core.metric_keys.treatment(entry, keys);
            bounds = twinbench.analysis.sheets.intervals_of(report, keys);
            [~, place] = ismember(keys, report.ordered_keys);
            [~, bound] = ismember(keys, bounds.keys);
            values = [NaN, report.ordered_values];
            values(~isfinite(values)) = NaN;
            facts = twinbench.core.metric_keys.paper(entry);
            is_stand_in = ismember(values, facts.undefined);
            stand_ins = NaN(size(values));
            [stand_ins(is_stand_in), values(is_stand_in)] = deal(values(is_stand_in), NaN);
            ends = [{[NaN, NaN]}, bounds.values];
            factors = [NaN, 100 / entry.explain.full_score];
            rivals = strcat({[twinbench.analysis.pairing.contest_of(report), '|']}, keys);
            cells = struct('value', num2cell(values(place + 1)), 'ends', ends(bound + 1), ...
                           'percent', num2cell(factors(is_share + 1)), 'sense', num2cell(sense), ...
                           'rivals', rivals, 'role', 'score', 'stand_in', num2cell(stand_ins(place + 1)));
        end

        function found = intervals_of(report, keys)
            %INTERVALS_OF A report's intervals, with those of KEYS that the same draws can give.
            %   FOUND has the cell rows keys and values.
            found = struct('keys', {cell(1, 0)}, 'values', {cell(1, 0)});
            how = report.resampling;
            if isempty(how)
                return
            end
            found = report.ordered_intervals;
            wanted = yet_to_resample(report, keys, found.keys);
            if ~isempty(wanted)
                values = twinbench.engine.bootstrap.resampled({report}, wanted, how.resamples, how.seed);
                found.keys = [found.keys, wanted];
                found.values = [found.values, cellfun(@twinbench.engine.bootstrap.interval, ...
                                                      num2cell(values, 1), 'UniformOutput', false)];
            end
        end

        function lines = footnotes(lineup)
            %FOOTNOTES How intervals were made, the signatures with whose they are, and the remarks.
            reports = twinbench.analysis.lineups.scored(lineup);
            lines = cell(0, 1);
            if ~isempty(reports)
                draws = cellfun(@(report) report.resampling, reports', 'UniformOutput', false);
                lines = cellfun(@twinbench.core.layout.resampling_text, ...
                                draws(~cellfun('isempty', draws), 1), 'UniformOutput', false);
                [~, owner] = find(is_report(lineup.reports)');
                signatures = cellfun(@(report) report.signature, reports, 'UniformOutput', false);
                [signatures, signature] = twinbench.core.groups.unique_stable(signatures);
                for k = 1:numel(signatures)
                    names = reshape(lineup.names(owner(signature == k)), 1, []);
                    if numel(names) ~= numel(unique(owner))
                        signatures{k} = [strjoin(names, ', '), ': ', signatures{k}];
                    end
                end
                lines = twinbench.core.groups.unique_stable([lines; signatures]);
            end
            lines = [lines; lineup.remarks];
        end

        function heading = joined(varargin)
            %JOINED A heading made of those of its parts that are not empty.
            heading = strjoin(varargin(~cellfun('isempty', varargin)), ' ');
        end

    end
end

function marks = is_report(reports)
    marks = cellfun(@(report) isa(report, 'twinbench.Report'), reports);
end

function answer = any_has(reports, key)
    answer = any(cellfun(@(report) any(strcmp(key, report.ordered_keys)), reports(is_report(reports))));
end

function keys = yet_to_resample(report, keys, known)
    possible = twinbench.core.metric_keys.resamplable(twinbench.core.catalog.entry(report.benchmark), ...
                                                      report.ordered_keys);
    keys = keys(1, ismember(keys, possible) & ~ismember(keys, known));
end
