classdef Pairs
    %PAIRS Each true table with its prediction, read as one markup.
    %   Arrays over tables have a column for each pair, with the truth above the prediction.

    properties (SetAccess = private)
        names
        answered
        markup
        as_html  % the document of each text
        as_markdown  % the same, or that of the HTML which its Markdown stands for
        is_page  % for each document: whether it starts with <html or <!doctype
    end

    methods

        function self = Pairs(names, texts, answered)
            self.names = names;
            self.answered = answered;
            self.as_html = reshape(1:numel(texts), 2, []);
            html = cellfun(@twinbench.formats.markdown.from_markdown, texts(:), ...
                           'UniformOutput', false);
            is_markdown = ~cellfun('isempty', html);
            self.as_markdown = self.as_html;
            self.as_markdown(is_markdown) = numel(texts) + (1:nnz(is_markdown));
            texts = [texts(:); html(is_markdown)];
            self.markup = twinbench.formats.Markup(texts);
            self.is_page = cellfun(@starts_as_page, texts);
        end

        function chosen = documents(self, quirks, run)
            %DOCUMENTS The documents to score.
            self.note_sides(run, 'markdown-not-read', self.as_html ~= self.as_markdown);
            chosen = self.as_markdown;
            if ismember('markdown-not-read', quirks)
                chosen = self.as_html;
            end
        end

        function note(self, run, code, marked)
            %NOTE Note the marked pairs.
            if any(marked)
                run.note(code, nnz(marked), 'name', self.names{find(marked, 1)}, ...
                         'total', numel(self.names));
            end
        end

        function note_sides(self, run, code, marked)
            %NOTE_SIDES Note the pairs with a marked side. A check judges the prediction alone.
            self.note(run, code, any(marked(1 + run.notes.collects_faults:2, :), 1));
        end

        function refuse(self, run, amounts, name, benchmark)
            %REFUSE Refuse the pairs whose amount is past a limit.
            most = twinbench.core.catalog.limit(name, benchmark);
            past = self.names(amounts > most);
            template = 'Table %s is too large to compare: it is past the limit %s, which is %d.';
            run.refuse_each(numel(past), 'twinbench:limit:table', ...
                            @(k) sprintf(template, past{k}, name, most));
        end

        function refuse_large(self, run, cells, characters)
            %REFUSE_LARGE Refuse the pairs with too many cells or too much text.
            least_characters = 1000;
            self.refuse(run, prod(cells, 1), 'cell_pairs', 'common');
            self.refuse(run, prod(max(characters, least_characters), 1), ...
                        'character_pairs', 'common');
        end

    end
end

function answer = starts_as_page(text)
    first = find(text ~= 32 & (text < 9 | text > 13), 1);
    answer = strncmpi(text(first:end), '<html', 5) || strncmpi(text(first:end), '<!doctype', 9);
end
