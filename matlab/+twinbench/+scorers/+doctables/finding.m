classdef finding
    %FINDING Find and read one side's tables, with each of the published tool's ways switched on or off.

    methods (Static)

        function found = find_tables(side, is_pred, run)
            %FIND_TABLES The tables of all items. RUN refuses or sets aside those that are past a limit.
            %   FOUND has each table's page, its HTML as written (only if a quirk needs it), and the cells
            %   of the grids (only if those are what is compared). For each page it has unread (how many
            %   more tables are past a limit) and is_unsure (the published tool may find others).
            forms = twinbench.scorers.doctables.search.forms();
            [item, form, texts, is_unsure] = search_items(side, is_pred, run);
            [page, total, keeps_markup] = deal(side.page(item, 1), numel(item), run.has('markup-compared'));
            most = twinbench.core.catalog.limit('page_tables', 'doctables');
            is_surplus = twinbench.core.groups.place_in_run(page) > most;
            is_large = is_too_long(texts);
            own = structfun(@(one) twinbench.core.groups.where(form == one & ~is_surplus & ~is_large), ...
                            forms, ...
                            'UniformOutput', false);
            [row_table, counts, row_texts] = pipe_rows(texts(own.pipes, 1), page(own.pipes, 1), side, run);

            parts = [cellfun(@twinbench.formats.otsl.read_otsl, texts(own.otsl, 1), 'UniformOutput', false)
                     cellfun(@twinbench.formats.latex.read_latex, texts(own.latex, 1), 'UniformOutput', false)
                     side.items(item(own.ready, 1), 1)];
            tables = num2cell([own.otsl; own.latex; own.ready]);
            if ~keeps_markup
                plain = twinbench.formats.pipe_tables.plain_texts(row_texts);
                parts = [parts; {twinbench.scorers.doctables.html_grids.read_html(texts(own.html, 1))}
                         {twinbench.formats.raw_cells.of_rows(row_table, counts, plain)}];
                tables = [tables; {own.html; own.pipes}];
            end
            [cells, is_huge] = grids_of(twinbench.formats.raw_cells.joined(parts, tables), page, side, run);
            is_large = is_large | is_huge;
            is_kept = twinbench.core.groups.sum_by(cells.table, 1, total) > 0;
            is_kept([own.html; own.pipes]) = is_kept([own.html; own.pipes]) | keeps_markup;

            written = repmat({''}, total, 1);
            if keeps_markup || run.has('matched-on-markup')
                written = twinbench.scorers.doctables.html_grids.write_grids(cells, total);
                written = twinbench.scorers.doctables.omnidocbench.tidied(written);
                written(own.html) = texts(own.html);
                heights = twinbench.core.groups.sum_by(row_table, 1, numel(own.pipes));
                written(own.pipes) = twinbench.scorers.doctables.html_grids.write_pipes(heights, counts, ...
                                                                                        row_texts);
            end

            is_unread = is_surplus | is_large;
            note('empty-tables', page(~is_kept & ~is_unread), side, run);
            many = sprintf('has more tables than the limit page_tables, which is %d.', most);
            large = 'has a table that is past the limit html_characters, grid_slots or sparse_slots.';
            set_aside(page(is_surplus), many, is_pred, side, run);
            set_aside(page(is_large & ~is_surplus), large, is_pred, side, run);
            number = cumsum(is_kept);
            cells.table = number(cells.table, 1);
            found = struct('page', page(is_kept, 1), 'written', {written(is_kept, 1)}, 'cells', cells, ...
                           'unread', twinbench.core.groups.sum_by(page, is_unread, numel(side.names)), ...
                           'is_unsure', is_unsure);
        end

    end
end

function marked = is_too_long(texts)
    % A | of Markdown turns into tags.
    most = twinbench.core.catalog.limit('html_characters');
    marked = cellfun('length', texts) > most / 10;
    for k = twinbench.core.groups.where(marked)'
        codes = twinbench.formats.characters.code_points(texts(k));
        marked(k) = numel(codes) + numel('</td><td>') * nnz(codes == '|') > most;
    end
end

function [item, form, texts, is_unsure] = search_items(side, is_pred, run)
    % Each table's item, form and text. IS_UNSURE marks the pages where the tool may differ.
    how = struct('is_pred', is_pred, 'forms', twinbench.scorers.doctables.search.forms(), ...
                 'keeps_reasoning', run.has('reasoning-searched'), 'as_published', ...
                 run.has('tables-not-found'), ...
                 'keeps_markup', run.has('markup-compared'), 'takes_pieces', run.has('pipe-pieces'));
    total = numel(side.items);
    [form, texts, codes] = deal(repmat({how.forms.ready}, total, 1), repmat({{''}}, total, 1), ...
                                cell(total, 1));
    advance = twinbench.core.progress.start('Finding tables', total);
    for k = 1:total
        if isfield(side.items{k}, 'text')
            [form{k}, texts{k}, codes{k}] = search_text(side.items{k}, how);
        end
        advance(1);
    end
    item = twinbench.core.groups.expand([], cellfun('length', form));
    [form, texts] = deal(vertcat(zeros(0, 1), form{:}), reshape(vertcat(cell(0, 1), texts{:}), [], 1));
    pages = side.page(twinbench.core.groups.expand([], cellfun('length', codes)));
    codes = codes(~cellfun('isempty', codes));
    codes = [cell(1, 0), codes{:}];
    is_unsure = ismember((1:numel(side.names))', pages(strcmp(codes, 'published-approximate')));
    for code = reshape(setdiff(codes, {'published-approximate'}), 1, [])
        note(code{1}, unique(pages(strcmp(codes, code{1}))), side, run);
    end
end

function [form, texts, codes] = search_text(item, how)
    % The form and text of each table, and the codes of the notes that apply. Both protocols' searches
    % are made, so that the notes can say where they differ.
    sign_pattern = '<(?i:table)|\||<(?:[fe]cel|[cr]hed|srow)>|\\begin\{tab';
    [text, form, texts, codes] = deal(item.text, zeros(0, 1), cell(0, 1), cell(1, 0));
    if item.is_one_table && how.as_published
        [form, texts] = deal(how.forms.html, {text});
        return
    elseif isempty(regexp(text, sign_pattern, 'once'))
        codes = repmat({'escaped-tables'}, 1, any(strfind(text, '&lt;table')));
        return
    end
    answer = twinbench.scorers.doctables.search.without_reasoning(text);
    has_reasoning = numel(answer) < numel(text) && sign_count(answer) < sign_count(text);
    if ~how.keeps_reasoning
        text = answer;
    end
    if how.keeps_markup
        text = twinbench.scorers.doctables.omnidocbench.tidied(text);
    end
    text = twinbench.formats.stretches.searchable(text);

    embedded = twinbench.scorers.doctables.search.find_embedded(text);
    [bare, tagged, latex_count] = twinbench.scorers.doctables.omnidocbench.find_html(text);
    has_others = latex_count > 0 || size(tagged, 1) ~= size(embedded, 1);
    [is_unclosed, filler] = deal(any(embedded(:, 4)), newline);
    if how.as_published
        [text, is_unclosed, filler] = deal(bare, false, ' ');
        embedded = [tagged, repmat(how.forms.html, size(tagged, 1), 1)];
    end
    rest = twinbench.formats.stretches.overwritten(text, embedded(:, 1:2), filler);
    [pipes, pipe_texts, are_irregular, is_unsure] = find_pipes(rest, how.takes_pieces);

    [~, order] = sort([embedded(:, 1); pipes(:, 1)]);
    is_escaped = isempty(order) && ...
        ~isempty(regexp(text.ascii, '&lt;table|<table[^<>]*+>\\n|\|\\n\|', 'once'));
    codes = {'reasoning-searched', 'tables-not-found', 'unclosed-tables', 'pipe-pieces', 'escaped-tables', ...
             'published-approximate'};
    codes = codes([has_reasoning, has_others, is_unclosed, are_irregular, is_escaped, ...
                   is_unsure || any(strfind(text.ascii, '<table></table>'))]);
    if ~(how.as_published && how.is_pred && latex_count > numel(order))
        form = [embedded(:, 3); repmat(how.forms.pipes, size(pipe_texts))];
        texts = [twinbench.formats.stretches.cut_out(text, embedded(:, 1:2)); pipe_texts];
        [form, texts] = deal(form(order, 1), texts(order, 1));
    end
end

function count = sign_count(text)
    % Bars are counted apart, since a match of a pattern is slow in Octave.
    count = nnz(text == '|') + numel(regexp(text, '<(?i:table)|<(?:[fe]cel|[cr]hed|srow)>|\\begin\{tab'));
end

function [pipes, texts, are_irregular, is_unsure] = find_pipes(text, takes_pieces)
    % What the published tool reads otherwise: a line that a bar does not start or end, an escaped bar,
    % display maths, an empty header and a short rule.
    irregular = '[^|\n](?![^\n])|(?:^|\n) *+[^|]|\\[|\[]|\$\$|^[| ]*+\n|^[^\n]*+\n[^\n]*?\| *+--? *+\|';
    pipes = twinbench.formats.pipe_tables.find_pipe_tables(text);
    [without_maths, pieces, is_unsure] = twinbench.scorers.doctables.omnidocbench.find_pieces(text);
    texts = twinbench.formats.stretches.cut_out(text, pipes);
    line_ends = @(searched, ...
                  found) diff(reshape(twinbench.core.groups.count_up_to(find(searched.ascii == newline), ...
                                                                        found' - 1), 2, []));
    are_irregular = ~isequal(line_ends(text, pipes) + 1, line_ends(without_maths, pieces)) || ...
        any(twinbench.formats.stretches.has_match(texts, irregular));
    if takes_pieces
        [pipes, texts] = deal(pieces, twinbench.formats.stretches.cut_out(without_maths, pieces));
    end
end

function [row_table, counts, texts] = pipe_rows(tables, page, side, run)
    % The rows of pipe tables, as from twinbench.formats.pipe_tables.read_rows.
    if run.has('pipe-pieces')
        [row_table, counts, texts, is_alone] = twinbench.scorers.doctables.omnidocbench.read_pieces(tables);
    else
        [row_table, counts, texts] = twinbench.formats.pipe_tables.read_rows(tables);
        is_alone = true(size(counts));
    end
    row = twinbench.core.groups.expand([], counts);
    by_row = @(marked) twinbench.core.groups.sum_by(row, marked, numel(counts));
    has_mark = ~(cellfun('isempty', strfind(texts, ':')) & ...
                 cellfun('isempty', strfind(texts, '---'))); %#ok<STRCL1>
    is_dashes = has_mark;
    is_dashes(has_mark) = twinbench.formats.stretches.has_match(texts(has_mark), '^:?-++:?$');
    % The tool knows a rule line only by its cells, so those go even where others with colons stay.
    is_rule = is_alone & by_row(is_dashes) == counts & run.has('pipe-pieces');
    is_kept = ~is_rule(row, 1);
    note('colon-cells-dropped', page(row_table(row(has_mark & is_kept))), side, run);
    if run.has('colon-cells-dropped')
        is_kept = ~has_mark;
    end
    counts = by_row(is_kept);
    is_row = counts > 0 | ~is_alone;
    [row_table, counts, texts] = deal(row_table(is_row, 1), counts(is_row, 1), texts(is_kept, 1));
end

function [filled, is_large] = grids_of(cells, page, side, run)
    % The grids of the tables that are within the limits. IS_LARGE marks the others.
    splits_spans = run.options.split_spans && ~run.has('markup-compared');
    note('odd-spans', page(unique(cells.table(cells.is_odd))), side, run);
    covers = all(cells.spans > 0, 2);
    void = twinbench.formats.raw_cells.keeping(cells, ~covers);
    cells = twinbench.formats.raw_cells.keeping(cells, covers);
    is_large = twinbench.scorers.doctables.grids.too_large(cells, numel(page), splits_spans);
    cells = twinbench.formats.raw_cells.keeping(cells, ~is_large(cells.table, 1));
    [filled, is_lost] = twinbench.scorers.doctables.grids.fill(cells, numel(page), splits_spans);
    tables = [void.table; cells.table(is_lost, 1)];
    has_text = ~cellfun('isempty', twinbench.formats.characters.trim([void.texts; cells.texts(is_lost, 1)]));
    note('dropped-cells', sort(page(tables(has_text))), side, run);
end

function note(code, pages, side, run)
    run.note(code, numel(pages), @(k) side.names{pages(k)});
end

function set_aside(pages, fault, is_pred, side, run)
    whose = {'truth', 'prediction'};
    template = 'The %s for %s %s Look for a huge span, or for output that repeats itself.';
    run.set_aside('limit:table', numel(pages), ...
                  @(k) sprintf(template, whose{1 + is_pred}, side.names{pages(k)}, fault));
end
