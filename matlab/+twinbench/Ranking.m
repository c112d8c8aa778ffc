classdef Ranking
    %RANKING Many predictions' headline metrics, best first under strict. It displays as a table.
    %   Only predictions with the commonest signature are ranked: a file that settles other options,
    %   such as one pose class alone, is not the same contest. Ties share a rank.
    %
    %   Ranking Properties:
    %       benchmark - The benchmark's name.
    %       ranked_by - The metric that decides the order; [] if nothing could be scored.
    %       signature - The strict signature that all ranked rows share.
    %       rows      - A struct column: pred, rank, answered, total, strict, published, signature,
    %                   error and notes. strict and published each have keys and values.
    %
    %   Ranking Methods:
    %       to_csv - TEXT = ranking.to_csv() has a line for each prediction.
    %
    %   See also twinbench.sweep, twinbench.tabulate, twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        ranked_by  % The metric that decides the order; [] if nothing could be scored.
        signature  % The strict signature that all ranked rows share.
        % A struct column: pred, rank, the coverage as answered and total, strict and published
        % (each with the rows keys and values), signature, error, and the notes that bear on its
        % rank (a struct column: code, count, message); [] for what does not apply.
        rows
    end

    properties (SetAccess = private, Hidden)
        % For each row, its place among the paths as they were given, and its strict and published reports.
        places
        reports
    end

    methods

        function self = Ranking(benchmark, found, reports)
            %RANKING Made by twinbench.sweep; the arguments are private.
            self.benchmark = benchmark;
            self.rows = found;
            self.places = (1:numel(found))';
            self.reports = reports;
            scored = find(~cellfun('isempty', {found.strict}));
            if isempty(scored)
                return
            end
            [~, contest] = twinbench.core.groups.unique_stable({found(scored).signature});
            votes = accumarray(contest, 1);
            [~, order] = sortrows(-[votes(contest), [found(scored).total]']);
            self.signature = found(scored(order(1))).signature;
            self.ranked_by = found(scored(order(1))).strict.keys{1};
            rivals = scored(contest == contest(order(1)));
            entry = twinbench.core.catalog.entry(benchmark);
            [~, sense] = twinbench.core.metric_keys.treatment(entry, {self.ranked_by});
            scores = (1 - 2 * (sense < 0)) * arrayfun(@(row) row.strict.values(1), found(rivals));
            ranks = Inf(size(found));
            ranks(rivals) = 1 + sum(scores(:) < scores(:)', 2);
            for k = scored
                if isfinite(ranks(k))
                    found(k).rank = ranks(k);
                else
                    found(k).error = ['Not ranked: it was scored as ', found(k).signature, '.'];
                end
            end
            [~, self.places] = sort(ranks);
            self.rows = found(self.places);
            self.reports = reports(self.places, :);
        end

        function text = to_csv(self)
            %TO_CSV The ranking as CSV, with a line for each prediction.
            [before, after] = self.csv_columns();
            [protocols, keys, scores] = self.score_grid();
            columns = [before, [strcat(protocols, {' '}, keys); num2cell(scores, 1)], after];
            text = twinbench.formats.output.csv_text(columns(1, :), columns(2, :));
        end

        function disp(self)
            %DISP Show the table, what it is ranked by, and the errors and notes.
            [protocols, keys, scores] = self.score_grid();
            shown = @(cells) cellfun(@twinbench.core.layout.number_text, cells, ...
                                     'UniformOutput', false);
            coverage = strcat(shown({self.rows.answered}), '/', shown({self.rows.total}));
            cells = [{'', '', ''}, protocols; {'pred', 'rank', 'coverage'}, keys
                     {self.rows.pred}', shown({self.rows.rank}'), strrep(coverage', '-/-', '-'), ...
                     shown(num2cell(scores))];
            fprintf('%s\n\n', twinbench.core.layout.aligned(cells));
            if ~isempty(self.ranked_by)
                fprintf('ranked by %s of %s\n', self.ranked_by, self.signature);
            end
            for line = self.remarks({self.rows.pred})'
                fprintf('%s\n', line{1});
            end
        end

    end

    methods (Hidden)

        function keys = column_keys(self)
            %COLUMN_KEYS The keys of the rows' metrics.
            found = [{self.rows.strict}; {self.rows.published}];
            present = [found{:}];
            keys = cell(1, 0);
            if ~isempty(present)
                keys = twinbench.core.groups.unique_stable([present.keys])';
            end
        end

        function lines = remarks(self, names)
            %REMARKS The rows' errors and notes, each after its row's name, as a cell column.
            lines = cell(0, 1);
            for k = 1:numel(self.rows)
                if ~isempty(self.rows(k).error)
                    lines{end + 1, 1} = [names{k}, ': ', self.rows(k).error]; %#ok<AGROW>
                end
                for text = note_texts(self.rows(k))
                    lines{end + 1, 1} = [names{k}, ': note ', text{1}]; %#ok<AGROW>
                end
            end
        end

        function [before, after] = csv_columns(self)
            %CSV_COLUMNS The columns that stand before the scores, and those after them, under headings.
            numbers = @(name) arrayfun(@(row) max([row.(name), NaN]), self.rows);
            texts = @(name) arrayfun(@(row) char(row.(name)), self.rows, 'UniformOutput', false);
            notes = arrayfun(@(row) strjoin(note_texts(row), ' '), self.rows, 'UniformOutput', false);
            before = {'pred', 'rank', 'answered', 'total'
                      texts('pred'), numbers('rank'), numbers('answered'), numbers('total')};
            after = {'signature', 'error', 'notes'; texts('signature'), texts('error'), notes};
        end

        function content = json_content(self)
            common = twinbench.core.catalog.common();
            listed = self.rows;
            for k = 1:numel(listed)
                listed(k).notes = num2cell(listed(k).notes);
            end
            content = struct('format', common.report_format, 'benchmark', self.benchmark, ...
                             'ranked_by', self.ranked_by, 'signature', self.signature, ...
                             'rows', {num2cell(listed)});
        end

    end

    methods (Access = private)

        function [protocols, keys, scores] = score_grid(self)
            found = [{self.rows.strict}; {self.rows.published}];
            keys = self.column_keys();
            scores = NaN(numel(keys), numel(found));
            for k = find(~cellfun('isempty', found(:)'))
                [~, place] = ismember(found{k}.keys, keys);
                scores(place, k) = found{k}.values;
            end
            scores = reshape(scores, 2 * numel(keys), numel(self.rows))';
            protocols = [repmat({'strict'}, size(keys)), repmat({'published'}, size(keys))];
            keys = [keys, keys];
        end

    end
end

function texts = note_texts(row)
    texts = arrayfun(@(note) [note.code, ': ', note.message], row.notes', 'UniformOutput', false);
end
