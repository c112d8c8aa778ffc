function [names, html] = read_records(path, split, run)
    %READ_RECORDS The tables of a JSON or JSON Lines file, as cell columns; [] for a faulty one.

    if endsWith(lower(path), {'.jsonl', '.jsonl.gz'})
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
    faulty = line(~is_named) + 1;
    template = '%s, line %d: each line must be an object with filename and html.';
    run.refuse_each(numel(faulty), 'twinbench:html:record', ...
                    @(k) sprintf(template, path, faulty(k)));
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
