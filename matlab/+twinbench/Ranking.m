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
    %   See also twinbench.sweep, twinbench.to_json.

    properties (SetAccess = private)
        benchmark  % The benchmark's name.
        ranked_by  % The metric that decides the order; [] if nothing could be scored.
        signature  % The strict signature that all ranked rows share.
        % A struct column: pred, rank, the coverage as answered and total, strict and published
        % (each with the rows keys and values), signature, error, and the notes that bear on its
        % rank (a struct column: code, count, message); [] for what does not apply.
        rows
    end

    methods

        function self = Ranking(benchmark, found)
            %RANKING Made by twinbench.sweep; the arguments are private.
            self.benchmark = benchmark;
            self.rows = found;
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
            scores = arrayfun(@(row) row.strict.values(1), found(rivals));
            ranks = Inf(size(found));
            ranks(rivals) = 1 + sum(scores(:) < scores(:)', 2);
            for k = scored
                if isfinite(ranks(k))
                    found(k).rank = ranks(k);
                else
                    found(k).error = ['Not ranked: it was scored as ', found(k).signature, '.'];
                end
            end
            [~, order] = sort(ranks);
            self.rows = found(order);
        end

        function text = to_csv(self)
            %TO_CSV The ranking as CSV, with a line for each prediction.
            [protocols, keys, scores] = self.score_grid();
            numbers = @(name) arrayfun(@(row) max([row.(name), NaN]), self.rows);
            texts = @(name) arrayfun(@(row) char(row.(name)), self.rows, 'UniformOutput', false);
            headings = [{'pred', 'rank', 'answered', 'total'}, strcat(protocols, {' '}, keys), ...
                        {'signature', 'error', 'notes'}];
            notes = arrayfun(@(row) strjoin(note_texts(row), ' '), self.rows, 'UniformOutput', false);
            contents = [{texts('pred'), numbers('rank'), numbers('answered'), numbers('total')}, ...
                        num2cell(scores, 1), {texts('signature'), texts('error'), notes}];
            text = twinbench.formats.output.csv_text(headings, contents);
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
            for row = self.rows'
                if ~isempty(row.error)
                    fprintf('%s: %s\n', row.pred, row.error);
                end
                for text = note_texts(row)
                    fprintf('%s: note %s\n', row.pred, text{1});
                end
            end
        end

    end

    methods (Hidden)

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
            present = [found{:}];
            keys = cell(1, 0);
            if ~isempty(present)
                keys = twinbench.core.groups.unique_stable([present.keys])';
            end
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
