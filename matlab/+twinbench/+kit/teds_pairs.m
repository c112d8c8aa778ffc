classdef teds_pairs
    %TEDS_PAIRS Turn tables into trees whose leaves are the cells, and give the TEDS of any pairs of them.
    %   For each table, TREES has count (its nodes) and elements (those, and the elements inside its
    %   cells). The nodes are in post-order, table after table. Each has size (itself and those below it),
    %   label (two can match only if theirs are equal), and its content among the tokens as token_start
    %   and token_count; only cells have any.
    %
    %   teds in tests/naive/html_tables.py does the same for one pair.

    methods (Static)

        function trees = trees_of_markup(markup, roots, is_cell)
            %TREES_OF_MARKUP The tree below each of the ROOTS; 0 has no nodes. IS_CELL marks elements.
            trees.elements = markup.sizes(roots(:));
            [table, element] = twinbench.core.groups.expand(roots, trees.elements);
            in_table = false(size(is_cell));
            in_table(element) = true;
            is_node = ~markup.enclosed(is_cell & in_table);
            [table, element] = deal(table(is_node(element), 1), element(is_node(element), 1));
            % Post-order is the order of the end tags.
            [~, order] = sort(table * numel(markup.tokens) + markup.close(element, 1));
            element = element(order, 1);
            nodes_before = [0; cumsum(is_node)];
            trees.size = nodes_before(element + markup.sizes(element), 1) - nodes_before(element, 1);

            is_leaf = is_cell(element, 1);
            spans = markup.spans(element(is_leaf), :);
            spans(isnan(spans)) = 1;
            trees.label = markup.name(element, 1);
            trees.label(is_leaf) = cell_labels(spans);
            [trees.tokens, trees.token_start, lengths] = contents(markup, element);
            trees.token_count = lengths .* is_leaf;
            trees.count = twinbench.core.groups.sum_by(table, 1, numel(roots));
        end

        function trees = trees_of_cells(cells)
            %TREES_OF_CELLS For each grid a tree with a node for each row, and in it the cells that start
            %   there. The cells must be in the order of their tables, rows and columns.
            heights = cells.shape(:, 1);
            count = cells.count + heights + 1;
            first_row = twinbench.core.groups.starts_of(heights);
            row = first_row(cells.table, 1) + cells.place(:, 1);
            in_row = twinbench.core.groups.sum_by(row, 1, sum(heights));
            % Before a node come the cells, the rows and the tables that have ended.
            cell_node = (1:numel(row))' + (row - 1) + (cells.table - 1);
            row_node = cumsum(in_row + 1) + twinbench.core.groups.expand([], heights) - 1;
            root = cumsum(count);
            [none, one] = deal(zeros(sum(count), 1), ones(sum(count), 1));
            trees = struct('count', count, 'elements', count, 'size', one, 'label', none, ...
                           'tokens', cells.text, 'token_start', one, 'token_count', none);
            trees.size([row_node; root]) = [in_row + 1; count];
            trees.label(cell_node) = cell_labels(cells.spans);
            trees.label(root) = 1;
            trees.token_start(cell_node) = cells.text_start;
            trees.token_count(cell_node) = cells.text_count;
        end

        function found = limits(trees, pairs, reads_text)
            %LIMITS What it would take to compare the PAIRS, as in twinbench.kit.table_pairs.pair_limits.
            %   Zhang and Shasha's method compares every subtree of a key root with every one of the other
            %   tree. A key root is the highest of the nodes that have the same first leaf.
            table = twinbench.core.groups.expand([], trees.count);
            first_leaf = (1:numel(table))' - trees.size + 1;
            is_key_root = flipud(twinbench.core.groups.is_first(flipud(first_leaf)));
            by_table = @(values) twinbench.core.groups.sum_by(table, values, numel(trees.count));
            by_pair = @(values) twinbench.kit.table_pairs.by_pair(by_table(values), pairs);
            subtrees = by_pair(trees.size .* is_key_root);
            characters = by_pair(trees.token_count * reads_text);
            found = [twinbench.kit.table_pairs.pair_limits(by_pair(1), characters)
                     {'tree_steps', twinbench.core.catalog.limit('tree_steps'), subtrees .* subtrees(:, 1)}];
        end

        function distance = distances(trees, pairs, reads_text, choice)
            %DISTANCES The edit distance of each pair's trees.
            %   Changing a cell into one of the same spans costs the share of their tokens that differ, if
            %   it READS_TEXT, and else nothing.
            blocks = twinbench.kit.table_pairs.blocks_of(trees.count, pairs);
            content = {trees.tokens, trees.token_start, trees.token_count * reads_text};
            distance = zeros(size(blocks, 1), 1);
            advance = twinbench.core.progress.start('Comparing tables', numel(distance));
            for batch = twinbench.kit.table_pairs.pair_batches(blocks(:, 2) .* blocks(:, 4))
                own = blocks(batch{1}, :);
                distance(batch{1}) = twinbench.kernels.edits.tree_distances(trees.size, trees.label, ...
                                                                            content, own, choice);
                advance(numel(batch{1}));
            end
        end

        function teds = scores(trees, pairs, distance, counts_inline, counts_root)
            %SCORES 1 - distance / size of the larger table, or 0 if a side has no nodes.
            %   The size may count the elements inside cells, and the table element itself.
            sizes = trees.count;
            if counts_inline
                sizes = trees.elements;
            end
            sizes = twinbench.kit.table_pairs.by_pair(sizes, pairs);
            teds = 1 - distance ./ max(max(sizes, [], 2) - ~counts_root, 1);
            teds(any(sizes == 0, 2)) = 0;
        end

    end
end

function label = cell_labels(spans)
    % Label cells by their spans, with negative numbers, which no other node has.
    [~, ~, kind] = unique(spans, 'rows');
    label = -kind;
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
