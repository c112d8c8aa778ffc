classdef html_texts
    %HTML_TEXTS HTML texts by name, from JSON, JSON Lines, tab-separated lines, a folder or memory.

    methods (Static)

        function texts = read_texts(given, side, split, reads_cells, run)
            %READ_TEXTS One side's tables, from a path, a struct array or a containers.Map.
            %   SIDE is 'ground truth' or 'prediction'. TEXTS has source, is_folder, why_empty (what the
            %   source holds instead, should it have no tables) and four cell columns: names (sorted),
            %   html ([] for a prediction that is set aside), cells (those of a table that came as a list
            %   of them, and else []) and pages (the filename of a table that goes by its table_id, and
            %   else []). Unless it READS_CELLS, a list of cells is a faulty record.

            texts.source = ['The ', side];
            texts.is_folder = ischar(given) && isfolder(given);
            if ischar(given)
                texts.source = given;
            end
            if texts.is_folder
                found = from_folder(given, run);
            elseif ~ischar(given)
                found = from_memory(given, texts.source, run);
            elseif twinbench.formats.html_texts.is_json_lines(given)
                found = from_json_lines(given, side, split, run);
            else
                found = from_file(given, run);
            end
            [html, cells] = judged(found, texts.source, reads_cells, run);
            columns = [html, cells, found.pages; cell(numel(found.unreadable), 3)];
            [names, order] = unique([found.names; found.unreadable], 'last');
            texts.names = names(:);
            texts.html = columns(order, 1);
            texts.cells = columns(order, 2);
            texts.pages = columns(order, 3);
            texts.why_empty = found.why_empty;
        end

        function answer = is_json_lines(source)
            %IS_JSON_LINES Tell JSON Lines by the file's name.
            answer = endsWith(lower(source), {'.jsonl', '.jsonl.gz'});
        end

    end
end

function found = tables_found(names, html, why_empty)
    % The tables in the order of their source, before they are judged. HTML is [] for a faulty one,
    % and a struct for a list of cells. Unreadable names are set aside already.
    found = struct('names', {names(:)}, 'html', {html(:)}, 'pages', {cell(numel(names), 1)}, ...
                   'unreadable', {cell(0, 1)}, 'why_empty', why_empty);
end

function [html, cells] = judged(found, source, reads_cells, run)
    [names, html, cells] = deal(found.names, found.html, cell(size(found.html)));
    is_list = cellfun('isclass', html, 'struct') & reads_cells;
    if any(is_list)
        lists = [html{is_list}];
        [html(is_list), cells(is_list)] = deal({lists.html}, {lists.cells});
    end
    is_text = cellfun('isclass', html, 'char');
    most = twinbench.core.catalog.limit('html_characters');
    is_long = is_text & cellfun('length', html) > most / 10;
    is_long(is_long) = cellfun(@character_count, html(is_long)) > most;
    faulty = ['%s has no HTML for %s: give HTML text, alone or as the member html, or PubTabNet''s ', ...
              'structure with as many cells as it has td tags.'];
    if reads_cells
        faulty = [faulty, ' Or give a list of cells, each with whole numbers from 0 in row_nums and ', ...
                  'column_nums, and optionally four numbers in bbox and text in cell_text.'];
    end
    long = ['%s: the text for %s is past the limit html_characters, which is %d. ', ...
            'Give one table in each text.'];
    twice = '%s gives %s twice. Keep one, or give each table a name of its own.';
    run.set_aside('html:record', ~is_text, @(k) sprintf(faulty, source, names{k}));
    run.set_aside('limit:html', is_long, @(k) sprintf(long, source, names{k}, most));
    is_repeated = ~twinbench.core.groups.is_first(names);
    run.refuse('html:repeated', is_repeated, @(k) sprintf(twice, source, names{k}));
    html(is_long | ~is_text) = {[]};
    cells(is_long) = {[]};
end

function count = character_count(text)
    bytes = twinbench.core.interpreter.to_utf8(text);
    % A | of Markdown turns into tags.
    count = nnz(bytes < 128 | bytes >= 192) + numel('</td><td>') * nnz(bytes == uint8('|'));
end

function found = from_memory(given, source, run)
    [names, html] = deal([]);
    if isa(given, 'containers.Map')
        [names, html] = deal(keys(given), values(given));
    elseif isstruct(given) && all(isfield(given, {'name', 'html'}))
        names = {given.name};
        html = {given.html};
    end
    if ~iscellstr(names)
        error('twinbench:html:format', ...
              '%s must be a path, a struct array with name and html, or a containers.Map.', source);
    end
    html = cellfun(@(value) html_in_memory(value, run), html, 'UniformOutput', false);
    found = tables_found(names, html, 'It is empty.');
end

function html = html_in_memory(value, run)
    % A struct is taken as JSONDECODE makes it of a file's content.
    if isscalar(value) && isfield(value, 'html')
        value = value.html;
    end
    html = [];
    if isempty(value) && (ischar(value) || isa(value, 'double'))
        html = '';
    elseif ischar(value) && isrow(value)
        bytes = twinbench.core.interpreter.to_utf8(value);
        if all(bytes < uint8(128)) || twinbench.formats.text.is_utf8(bytes)
            html = value;
        end
    elseif isscalar(value) && isfield(value, 'cells')
        value.cells = twinbench.core.values.as_cells(value.cells);
        html = html_through_json(value, run);
    elseif isstruct(value) || iscell(value)
        html = html_through_json(twinbench.core.values.as_cells(value), run);
    end
end

function html = html_through_json(value, run)
    try
        % JSONDECODE renames the member "cell text", and a struct array has [] where a text is left out.
        text = strrep(jsonencode(value), '"cellText":', '"cell_text":');
        text = ['{"html":', strrep(text, '"cell_text":[]', '"cell_text":""'), '}'];
        tree = twinbench.formats.JsonTree('html', run, twinbench.core.interpreter.to_utf8(text));
    catch
        % It holds what JSON cannot, such as a function.
        html = [];
        return
    end
    html = html_of(tree, 1);
    html = html{1};
end

function found = from_folder(folder, run)
    [paths, files] = twinbench.formats.folders.list_files(folder, '.html', 0);
    others = setdiff(twinbench.core.paths.list_folder(folder), files);
    others = others(~twinbench.formats.folders.is_litter(others));
    template = ['%s: %s cannot be read as UTF-8 text. Save it as plain UTF-8, and check that you ', ...
                'may read it.'];
    html = cell(size(paths));
    for k = 1:numel(paths)
        try
            bytes = twinbench.formats.text.read_bytes(paths{k}, run);
            require_utf8(bytes, files{k});
            html{k} = twinbench.core.interpreter.from_utf8(bytes);
        catch failure
            run.set_aside(cause_of(failure), 1, @(~) sprintf(template, folder, files{k}));
        end
    end
    run.note('other-files', numel(others), others);
    why_empty = 'It has no .html file.';
    if ~isempty(others)
        why_empty = [why_empty, ' Subfolders and other files, such as ', others{1}, ', are not read. ', ...
                     'If each file holds one table in HTML or Markdown, change its ending to .html. ', ...
                     'For whole pages, such as a parser''s .md files, use the benchmark doctables.'];
    end
    names = twinbench.formats.folders.without_ending(files, '.html');
    was_read = cellfun('isclass', html, 'char');
    found = tables_found(names(was_read), html(was_read), why_empty);
    found.unreadable = names(~was_read, 1);
end

function found = from_file(path, run)
    bytes = twinbench.formats.text.read_bytes(path, run);
    first = find(bytes ~= uint8(32) & (bytes < uint8(9) | bytes > uint8(13)), 1);
    if ~isempty(first) && ~any(bytes(first) == '{[<')
        stop = first + find(bytes(first + 1:end) == 9 | bytes(first + 1:end) == 10, 1);
        if any(bytes(stop) == 9)
            found = from_tabbed_lines(bytes, path, run);
            return
        end
    end
    forms = ['Give one JSON object from names to HTML, JSON Lines in a file named .jsonl, lines of a ', ...
             'name, a tab and HTML, or a folder of .html files.'];
    tree = twinbench.formats.JsonTree(path, run, bytes, @(message) [message, ' ', forms]);
    if tree.kinds(1) ~= '{'
        error('twinbench:html:format', '%s must map each table''s name, as text, to its HTML.', path);
    end
    [nodes, ~, names] = tree.members(1);
    if numel(nodes) < tree.counts(1)
        given = tree.keys(tree.children(1));
        run.note('repeated-names', ~twinbench.core.groups.is_first(given), given);
    end
    found = tables_found(names, html_of(tree, nodes), 'It is empty.');
end

function found = from_tabbed_lines(bytes, path, run)
    % Read PaddleOCR's form: on each line a name, a tab and the HTML.
    require_utf8(bytes, path);
    lines = twinbench.formats.json_lines.filled_lines(bytes);
    tabs = [twinbench.core.groups.where(bytes == uint8(9)); Inf];
    tab = tabs(1 + twinbench.core.groups.count_up_to(tabs(1:end - 1, 1), lines.start - 1));
    has_tab = tab < lines.stop;
    template = '%s, line %d: give a name, a tab and the whole table on one line.';
    run.set_aside('html:record', ~has_tab, @(k) sprintf(template, path, lines.number(k)));
    [lines, tab] = deal(twinbench.core.groups.take(lines, has_tab), tab(has_tab, 1));
    found = tables_found(twinbench.formats.text.span_texts(bytes, lines.start, tab - lines.start), ...
                         twinbench.formats.text.span_texts(bytes, tab + 1, lines.stop - tab - 1), ...
                         'It has no line that names one.');
end

function found = from_json_lines(path, side, split, run)
    [tree, numbers, broken] = sound_lines(path, run);
    nodes = tree.children(1);
    nodes = nodes(1:end - 1, 1);
    [names, pages] = names_and_pages(tree, nodes);
    is_named = cellfun('isclass', names, 'char');
    own = tree.member(nodes, 'split');
    has_split = is_named & tree.kinds(own) == '"';
    own = tree.texts(own);
    splits = unique(own(has_split));
    if isempty(split) && numel(splits) > 1
        error('twinbench:html:split', ...
              '%s holds several splits. Choose one, such as val, with the option split.', path);
    end

    if ~isempty(broken.number) && ~any(is_named)
        error(['twinbench:', broken.cause{1}], '%s', broken.message{1});
    end
    for k = 1:numel(broken.number)
        run.set_aside(broken.cause{k}, 1, @(~) broken.message{k});
    end
    template = '%s, line %d: each line must be an object with html, and with filename or table_id.';
    run.set_aside('html:record', ~is_named, @(k) sprintf(template, path, numbers(k)));
    if ~isempty(split) && strcmp(side, 'ground truth')
        run.note('no-split', is_named & ~has_split, names, 'split', split);
    end
    kept = is_named & (~has_split | isempty(split) | strcmp(own, split));
    found = tables_found(names(kept), html_of(tree, nodes(kept, 1)), 'It has no line that names one.');
    found.pages = pages(kept, 1);
    if ~isempty(splits)
        found.why_empty = ['Set the option split to one that it has: ', strjoin(splits(:)', ', '), '.'];
    end
end

function [tree, numbers, broken] = sound_lines(path, run)
    % As PARSE_LINES gives them, with a message for each broken line.
    bytes = twinbench.formats.text.read_bytes(path, run);
    lengths = diff([0; twinbench.core.groups.where(bytes == uint8(10)); numel(bytes) + 1]) - 1;
    if any(lengths > twinbench.core.catalog.limit('line_bytes'))
        error('twinbench:limit:line', '%s', twinbench.formats.text.long_line_message(path));
    end
    [tree, numbers, broken] = twinbench.formats.json_lines.parse_lines(bytes, path, run);
    template = ['%s, line %d: this is not valid JSON. Write each table as one JSON object on a line ', ...
                'of its own, in UTF-8.'];
    broken.message = arrayfun(@(n) sprintf(template, path, n), broken.number, 'UniformOutput', false);
    if numel(broken.number) > twinbench.core.catalog.limit('malformed_lines')
        error(['twinbench:', broken.cause{1}], '%s', broken.message{1});
    end
end

function [names, pages] = names_and_pages(tree, nodes)
    % A PDF, as in FinTabNet, can have several tables, so table_id names them.
    % Each is [] for a line that has none.
    largest_id = 1e15;
    [file, id] = deal(tree.member(nodes, 'filename'), tree.member(nodes, 'table_id'));
    has_file = tree.kinds(file) == '"';
    number = tree.numbers(id);
    is_whole = abs(number) < largest_id & mod(number, 1) == 0;
    [names, ids, pages] = deal(tree.texts(file), tree.texts(id), cell(size(nodes)));
    ids(is_whole) = arrayfun(@(n) sprintf('%d', n), int64(number(is_whole)), 'UniformOutput', false);
    by_id = is_whole | tree.kinds(id) == '"';
    by_id(by_id) = ~has_file(by_id) | twinbench.formats.folders.has_ending(names(by_id), '.pdf');
    names(~has_file) = {[]};
    pages(by_id) = names(by_id);
    names(by_id) = ids(by_id);
end

function require_utf8(bytes, source)
    if ~twinbench.formats.text.is_utf8(bytes)
        error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', source);
    end
end

function cause = cause_of(failure)
    if ~twinbench.core.Run.is_about_input(failure)
        rethrow(failure);
    end
    cause = failure.identifier(numel('twinbench:') + 1:end);
end

function html = html_of(tree, nodes)
    % The text or the list of cells of each record, as a cell column; [] for a faulty one.
    inner = tree.member(nodes, 'html');
    nodes(inner > 0) = inner(inner > 0);
    kinds = tree.kinds(nodes);
    html = tree.texts(nodes);
    html(kinds ~= '"' & kinds ~= 'z') = {[]};
    has_tokens = inner > 0 & tree.member(nodes, 'structure') > 0;
    if any(has_tokens)
        html(has_tokens) = from_tokens(tree, nodes(has_tokens));
    end
    nodes(kinds == '{') = tree.member(nodes(kinds == '{'), 'cells');
    is_list = tree.kinds(nodes) == '[' & ~has_tokens;
    if any(is_list)
        html(is_list) = twinbench.formats.cell_lists.from_cells(tree, nodes(is_list));
    end
end

function html = from_tokens(tree, nodes)
    % Join the tokens of PubTabNet's annotations; [] for a faulty one.
    count = numel(nodes);
    lists = tree.member(nodes, 'cells');
    [cells, table] = tree.children(lists);
    [tags, tag_table, has_tags] = tokens_of(tree, tree.member(nodes, 'structure'));
    [tokens, token_cell, has_tokens] = tokens_of(tree, cells);
    tokens(strcmp(tokens, '&')) = {'&amp;'};
    tokens(strcmp(tokens, '<')) = {'&lt;'};
    tokens(strcmp(tokens, '>')) = {'&gt;'};
    % A cell with spans has several tokens, of which > is the last.
    opens_cell = strcmp(tags, '<td>') | strcmp(tags, '>');
    is_sound = has_tags & tree.kinds(lists) == '[' & ...
        twinbench.core.groups.sum_by(table, ~has_tokens, count) == 0 & ...
        twinbench.core.groups.sum_by(tag_table, opens_cell, count) == tree.counts(lists);

    place = zeros(size(cells));
    place(is_sound(table)) = find(opens_cell & is_sound(tag_table));
    has_place = place(token_cell) > 0;
    [place, order] = sort([(1:numel(tags))'; place(token_cell(has_place, 1), 1)]);
    pieces = [tags; tokens(has_place, 1)];
    pieces = mat2cell(pieces(order, 1), twinbench.core.groups.sum_by(tag_table(place), 1, count), 1);
    html = cellfun(@(own) as_page(['', own{:}]), pieces, 'UniformOutput', false);
    html(~is_sound) = {[]};
end

function html = as_page(table)
    % FinTabNet's tokens include the table's own tags, and PubTabNet's do not.
    if ~strncmp(table, '<table', 6)
        table = ['<table>', table, '</table>'];
    end
    html = ['<html><body>', table, '</body></html>'];
end

function [tokens, owner, is_sound] = tokens_of(tree, objects)
    lists = tree.member(objects, 'tokens');
    [nodes, owner] = tree.children(lists);
    tokens = tree.texts(nodes);
    is_sound = tree.kinds(lists) == '[' & ...
        twinbench.core.groups.sum_by(owner, tree.kinds(nodes) ~= '"', numel(objects)) == 0;
end
