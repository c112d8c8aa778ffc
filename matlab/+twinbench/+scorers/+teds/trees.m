classdef trees
    %TREES Choose each text's table, and turn it into a tree whose leaves are the cells.
    %   teds in tests/naive/html_tables.py builds the same trees one at a time.

    methods (Static)

        function made = make_trees(data, run)
            %MAKE_TREES The trees of both sides. A prediction that is too large to compare has none.
            %   For each pair and side, MADE has roots (the table element, or 0) and count (of nodes). The
            %   nodes are in post-order, table after table. Each has size (itself and those below it),
            %   label (two can match only if theirs are equal), and its content among the tokens as
            %   token_start and token_count; only cells have any.
            markup = data.markup;
            roots = find_roots(data, run);
            is_th = markup.named('th');
            is_cell = markup.named('td') | (is_th & ~run.has('th-not-a-cell'));
            has_th = markup.holds(roots, is_th);
            has_odd_span = markup.holds(roots, is_cell & any(isnan(markup.spans), 2));
            run.note('th-not-a-cell', twinbench.kit.html_tables.either_side(has_th, run), data.names);
            run.note('odd-spans', twinbench.kit.html_tables.either_side(has_odd_span, run), data.names);

            [made, limits] = grown(markup, roots, is_cell, run);
            is_past = twinbench.kit.html_tables.set_aside_past(data, limits, run);
            if any(is_past)
                roots(is_past, 2) = 0;
                made = grown(markup, roots, is_cell, run);
            end
        end

    end
end

function [made, limits] = grown(markup, roots, is_cell, run)
    % The trees below the roots, and what it would take to compare them.
    [table, element, made.size] = nodes(markup, roots, is_cell);
    made.label = labels(markup, element, is_cell(element, 1));
    [made.tokens, made.token_start, lengths] = contents(markup, element);
    made.token_count = lengths .* (is_cell(element, 1) & ~run.options.structure_only);
    made.roots = roots;
    made.count = by_table(table, 1, roots);
    limits = twinbench.kit.html_tables.pair_limits(made.count, by_table(table, made.token_count, roots));
    most = twinbench.core.catalog.limit('tree_steps', 'teds');
    limits(end + 1, :) = {'tree_steps', most, steps(table, made.size, roots)};
end

function roots = find_roots(data, run)
    % The published tool takes only a table of a whole page, inside nothing but html and body.
    markup = data.markup;
    documents = twinbench.kit.html_tables.chosen_documents(data, run);
    is_table = markup.named('table');
    anywhere = markup.first(is_table, documents);
    is_wrapped = markup.enclosed(~markup.named('html', 'body'));
    in_page = markup.first(is_table & ~is_wrapped & markup.is_page(markup.document, 1), documents);
    run.note('bare-table-zero', twinbench.kit.html_tables.either_side(in_page ~= anywhere, run), data.names);
    roots = anywhere;
    if run.has('bare-table-zero')
        roots = in_page;
    end
end

function [table, element, sizes] = nodes(markup, roots, is_cell)
    % Each node's table, element and size. An element inside a cell is no node.
    roots = reshape(roots', [], 1);
    [table, element] = twinbench.core.groups.expand(roots, markup.sizes(roots));
    in_table = false(size(is_cell));
    in_table(element) = true;
    is_node = ~markup.enclosed(is_cell & in_table);
    table = table(is_node(element), 1);
    element = element(is_node(element), 1);
    % Post-order is the order of the end tags.
    [~, order] = sort(table * numel(markup.tokens) + markup.close(element, 1));
    element = element(order, 1);
    nodes_before = [0; cumsum(is_node)];
    sizes = nodes_before(element + markup.sizes(element), 1) - nodes_before(element, 1);
end

function label = labels(markup, element, is_cell)
    % Label cells by their spans, with negative numbers, and other nodes by their names.
    label = markup.name(element, 1);
    spans = markup.spans(element(is_cell), :);
    spans(isnan(spans)) = 1;
    [~, ~, kind] = unique(spans, 'rows');
    label(is_cell) = -kind;
end

function [tokens, start, lengths] = contents(markup, element)
    % The tokens, and the range inside each element. As published, unk has no end tag.
    if ~any(strcmp(markup.names, 'unk'))
        [tokens, start] = deal(markup.tokens, markup.open(element, 1) + 1);
        lengths = markup.close(element, 1) - start;
        return
    end
    is_token = true(size(markup.tokens));
    is_token(markup.close(markup.named('unk'))) = false;
    through = cumsum(is_token);
    tokens = markup.tokens(is_token, 1);
    start = through(markup.open(element, 1), 1) + 1;
    lengths = through(markup.close(element, 1), 1) - start;
end

function counts = steps(table, sizes, roots)
    % The steps of Zhang and Shasha's method, for the truth against each side. It compares every subtree
    % of a key root with every one of the other tree. A key root is the highest of the nodes that have the
    % same first leaf.
    first_leaf = (1:numel(sizes))' - sizes + 1;
    is_key_root = flipud(twinbench.core.groups.is_first(flipud(first_leaf)));
    subtrees = by_table(table, sizes .* is_key_root, roots);
    counts = subtrees .* subtrees(:, 1);
end

function sums = by_table(table, values, roots)
    sums = reshape(twinbench.core.groups.sum_by(table, values, numel(roots)), 2, [])';
end
