classdef html_texts
    %HTML_TEXTS HTML texts by name, from JSON, JSON Lines, a folder or memory.

    methods (Static)

        function texts = read_texts(given, side, split, run)
            %READ_TEXTS One side's tables, from a path, a struct array or a containers.Map.
            %   TEXTS has source, is_folder, and the cell columns names (sorted) and html. SIDE names
            %   content in memory in messages.

            texts.source = ['The ', side];
            texts.is_folder = ischar(given) && isfolder(given);
            if ischar(given)
                texts.source = given;
            end
            if texts.is_folder
                [names, html] = from_folder(given, run);
            elseif ischar(given)
                [names, html] = from_file(given, split, run);
            else
                [names, html] = from_memory(given, texts.source);
            end

            is_text = logical(cellfun(@(text) ischar(text) && size(text, 1) <= 1, html));
            most = twinbench.core.catalog.limit('html_characters');
            is_long = is_text & cellfun('length', html) > most / 10;
            is_long(is_long) = cellfun(@character_count, html(is_long)) > most;
            kept = is_text & ~is_long;
            is_repeated = kept;
            is_repeated(kept) = ~twinbench.core.groups.is_first(names(kept));
            place = @(k) [texts.source, ', table ', names{k}];
            wanted = [': give HTML text, alone or as the member html, or PubTabNet''s structure ', ...
                      'with as many cells as it has td tags.'];
            run.refuse('html:record', ~is_text, @(k) [place(k), wanted]);
            run.refuse('limit:html', is_long, ...
                       @(k) sprintf('%s has over %d characters, which is the limit.', place(k), most));
            run.refuse('html:repeated', is_repeated, @(k) [place(k), ' is given twice. Keep one.']);
            kept = twinbench.core.groups.where(kept & ~is_repeated);
            [~, order] = sort(names(kept));
            texts.names = names(kept(order), 1);
            texts.html = html(kept(order), 1);
        end

        function answer = is_json_lines(source)
            %IS_JSON_LINES Tell JSON Lines by the file's name.
            answer = endsWith(lower(source), {'.jsonl', '.jsonl.gz'});
        end

    end
end

function count = character_count(text)
    bytes = twinbench.core.interpreter.to_utf8(text);
    % A | of Markdown turns into tags.
    count = nnz(bytes < 128 | bytes >= 192) + numel('</td><td>') * nnz(bytes == uint8('|'));
end

function [names, html] = from_folder(folder, run)
    [paths, names] = twinbench.formats.folders.list_files(folder, '.html', 0);
    html = cell(size(paths));
    for k = 1:numel(paths)
        try
            bytes = twinbench.formats.text.read_bytes(paths{k}, run);
            if ~twinbench.formats.text.is_utf8(bytes)
                error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', ...
                      paths{k});
            end
            html{k} = twinbench.core.interpreter.from_utf8(bytes);
        catch failure
            run.refuse_error(failure);
        end
    end
    was_read = cellfun('isclass', html, 'char');
    names = twinbench.formats.folders.without_ending(names(was_read, 1), '.html');
    html = html(was_read, 1);
end

function [names, html] = from_memory(given, source)
    [names, html] = deal([]);
    if isa(given, 'containers.Map')
        [names, html] = deal(keys(given), values(given));
    elseif isstruct(given) && all(isfield(given, {'name', 'html'}))
        names = cellfun(@twinbench.core.values.plain_text, {given.name}, 'UniformOutput', false);
        html = {given.html};
    end
    if ~iscellstr(names)
        error('twinbench:html:format', ...
              '%s must be a path, a struct array with name and html, or a containers.Map.', source);
    end
    names = names(:);
    html = cellfun(@twinbench.core.values.plain_text, html(:), 'UniformOutput', false);
    html(cellfun('isclass', html, 'double') & cellfun('isempty', html)) = {''};
end

function [names, html] = from_file(path, split, run)
    % The tables of a JSON or JSON Lines file, as cell columns; [] for a faulty one.

    if twinbench.formats.html_texts.is_json_lines(path)
        [tree, nodes, names] = from_lines(path, split, run);
    else
        tree = twinbench.formats.JsonTree(path, run);
        if tree.kinds(1) ~= '{'
            error('twinbench:html:format', '%s must map each table''s name to its HTML.', path);
        end
        [nodes, ~, names] = tree.members(1);
    end
    is_object = tree.kinds(nodes) == '{';
    nodes(is_object) = tree.member(nodes(is_object), 'html');
    kinds = tree.kinds(nodes);
    html = tree.texts(nodes);
    html(kinds ~= '"' & kinds ~= 'z') = {[]};
    if any(kinds == '{')
        html(kinds == '{') = from_tokens(tree, nodes(kinds == '{'));
    end
end

function [tree, nodes, names] = from_lines(path, split, run)
    % The lines become one list, with a comma before each line break so that line numbers hold.
    bytes = twinbench.formats.text.read_bytes(path, run);
    filled = find(bytes ~= 32 & (bytes < 9 | bytes > 13));
    breaks = find(bytes == 10);
    [line, last] = unique(twinbench.core.groups.count_up_to(breaks, filled), 'last');
    is_comma = false(1, numel(bytes) + max(numel(last) - 1, 0));
    is_comma(reshape(filled(last(1:end - 1)), 1, []) + (1:numel(last) - 1)) = true;
    list = repmat(uint8(','), size(is_comma));
    list(~is_comma) = bytes;
    tree = twinbench.formats.JsonTree(path, run, [uint8('['), list, uint8(']')]);
    nodes = tree.children(1);
    if numel(nodes) ~= numel(line)
        error('twinbench:file:json', '%s must have one JSON object on each line.', path);
    end

    named = tree.member(nodes, 'filename');
    is_named = tree.kinds(named) == '"';
    template = '%s, line %d: each line must be an object with filename and html.';
    run.refuse('html:record', ~is_named, @(k) sprintf(template, path, line(k) + 1));
    own = tree.member(nodes, 'split');
    has_split = is_named & tree.kinds(own) == '"';
    own = tree.texts(own);
    kept = is_named & (~has_split | isempty(split) | strcmp(own, split));
    if numel(unique(own(kept & has_split))) > 1
        error('twinbench:html:split', ...
              '%s holds several splits. Choose one, such as val, with the option split.', path);
    end
    nodes = nodes(kept, 1);
    names = tree.texts(named(kept));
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
    html = cellfun(@(own) ['<html><body><table>', own{:}, '</table></body></html>'], pieces, ...
                   'UniformOutput', false);
    html(~is_sound) = {[]};
end

function [tokens, owner, is_sound] = tokens_of(tree, objects)
    lists = tree.member(objects, 'tokens');
    [nodes, owner] = tree.children(lists);
    tokens = tree.texts(nodes);
    is_sound = tree.kinds(lists) == '[' & ...
        twinbench.core.groups.sum_by(owner, tree.kinds(nodes) ~= '"', numel(objects)) == 0;
end
