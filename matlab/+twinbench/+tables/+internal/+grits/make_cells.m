function [roots, cells] = make_cells(pairs, quirks, run)
    %MAKE_CELLS Each table's root, and the cells of LAY_OUT if they are within the limits.

    markup = pairs.markup;
    roots = markup.first(markup.named('table'));
    roots = roots(pairs.documents(quirks, run));
    is_odd = markup.named('td', 'th') & ~all(markup.spans >= 1, 2);
    pairs.note_sides(run, 'odd-spans', markup.holds(roots, is_odd));
    cells = twinbench.kit.html_cells.lay_out(markup, roots);
    pairs.refuse(run, max(reshape(cells.slots, 2, []), [], 1), 'grid_slots', 'grits');
    characters = twinbench.core.groups.sum_by(cells.table, cells.text_count, numel(roots));
    pairs.refuse_large(run, reshape(prod(cells.shape, 2), 2, []), reshape(characters, 2, []));
end
