classdef trees
    %TREES Choose each text's table, and turn it into a tree.

    methods (Static)

        function [made, roots] = make_trees(data, run)
            %MAKE_TREES The trees, pair after pair, and each pair's two table elements.
            %   An element is 0 where a text has no table, or a prediction is too large to compare.
            roots = find_roots(data, run);
            [markup, kept_roots] = without_ignored(data.markup, roots, run.options.ignore_nodes);
            is_th = markup.named('th');
            is_cell = markup.named('td') | (is_th & ~run.has('th-not-a-cell'));
            has_th = markup.holds(kept_roots, is_th);
            has_odd_span = markup.holds(kept_roots, is_cell & any(isnan(markup.spans), 2));
            run.note('th-not-a-cell', twinbench.kit.html_tables.either_side(has_th, run), data.names);
            run.note('odd-spans', twinbench.kit.html_tables.either_side(has_odd_span, run), data.names);

            made = twinbench.kit.teds_pairs.trees_of_markup(markup, reshape(kept_roots', [], 1), is_cell);
            pairs = reshape(1:numel(roots), 2, [])';
            limits = twinbench.kit.teds_pairs.limits(made, pairs, ~run.options.structure_only);
            roots(twinbench.kit.html_tables.set_aside_past(data, limits, run), 2) = 0;
        end

    end
end

function roots = find_roots(data, run)
    % The published tool takes only a table of a whole page, inside nothing but html and body.
    markup = data.markup;
    documents = twinbench.kit.html_tables.chosen_documents(data, run);
    is_table = markup.named('table');
    anywhere = markup.first(is_table, documents);
    is_elsewhere = markup.enclosed(~markup.named('html', 'body')) | markup.follows_body;
    in_page = markup.first(is_table & ~is_elsewhere & markup.is_page(markup.document, 1), documents);
    run.note('bare-table-zero', twinbench.kit.html_tables.either_side(in_page ~= anywhere, run), data.names);
    roots = anywhere;
    if run.has('bare-table-zero')
        roots = in_page;
    end
end

function [markup, roots] = without_ignored(markup, roots, names)
    % Strip the tags of these names, but not the roots' own, and say where the roots then are.
    if ~isempty(names)
        is_ignored = markup.named(names{:});
        is_ignored(roots(roots > 0)) = false;
        markup = markup.without(is_ignored);
        before = [0; cumsum(is_ignored)];
        roots = roots - reshape(before(roots + 1), size(roots));
    end
end
