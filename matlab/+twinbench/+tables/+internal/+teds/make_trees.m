function trees = make_trees(pairs, options, quirks, run)
    %MAKE_TREES The nodes in post-order, table after table, and each table's root and count.

    markup = pairs.markup;
    roots = find_roots(pairs, quirks, run);
    is_cell = markup.named('td') | (markup.named('th') & ~ismember('th-not-a-cell', quirks));
    pairs.note_sides(run, 'th-not-a-cell', markup.holds(roots, markup.named('th')));
    is_odd = is_cell & any(isnan(markup.spans), 2);
    pairs.note_sides(run, 'odd-spans', markup.holds(roots, is_odd));

    [table, element] = twinbench.core.groups.expand(roots, markup.sizes(roots));
    in_table = false(size(is_cell));
    in_table(element) = true;
    is_node = ~markup.enclosed(is_cell & in_table);
    table = table(is_node(element), 1);
    element = element(is_node(element), 1);
    [~, order] = sort(table * numel(markup.tokens) + markup.close(element, 1));
    element = element(order, 1);
    before = [0; cumsum(is_node)];
    trees.size = before(element + markup.sizes(element), 1) - before(element, 1);

    % Cells are labelled by their spans, with negative numbers, and other nodes by their names.
    is_cell = is_cell(element, 1);
    spans = markup.spans(element(is_cell), :);
    spans(isnan(spans)) = 1;
    [~, ~, kind] = unique(spans, 'rows');
    trees.label = markup.name(element, 1);
    trees.label(is_cell) = -kind;

    is_token = true(size(markup.tokens));
    is_token(markup.close(markup.named('unk'))) = false;
    through = cumsum(is_token);
    trees.tokens = markup.tokens(is_token, 1);
    trees.token_start = through(markup.open(element, 1), 1) + 1;
    trees.token_count = (through(markup.close(element, 1), 1) - trees.token_start) .* ...
        (is_cell & ~options.structure_only);

    total = @(values) reshape(twinbench.core.groups.sum_by(table, values, numel(roots)), 2, []);
    trees.roots = roots;
    trees.count = total(1);
    is_key = flipud(twinbench.core.groups.is_first(flipud((1:numel(element))' - trees.size)));
    pairs.refuse_large(run, trees.count, total(trees.token_count));
    pairs.refuse(run, prod(total(trees.size .* is_key), 1), 'tree_steps', 'teds');
end

function roots = find_roots(pairs, quirks, run)
    markup = pairs.markup;
    documents = pairs.documents(quirks, run);
    is_table = markup.named('table');
    anywhere = markup.first(is_table);
    in_body = markup.first(is_table & ~markup.enclosed(~markup.named('html', 'body')));
    in_page = in_body .* pairs.is_page;
    pairs.note_sides(run, 'bare-table-zero', in_page(documents) ~= anywhere(documents));
    roots = anywhere(documents);
    if ismember('bare-table-zero', quirks)
        roots = in_page(documents);
    end
end
