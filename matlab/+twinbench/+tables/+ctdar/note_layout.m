function note_layout(layout, run)
    %NOTE_LAYOUT Note the outlines and cells that the protocols read differently.

    areas = [layout.tables.area; layout.cells.area];
    run.note('self-crossing-lobe', nnz(areas(:, 2) < areas(:, 1) * (1 - 1e-9)));
    run.note('negative-index-wraps', nnz(layout.is_negative));
end
