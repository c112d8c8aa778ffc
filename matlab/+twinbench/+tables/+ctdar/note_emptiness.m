function note_emptiness(layout, side, with_cells, run)
    %NOTE_EMPTINESS Note a side that has no table, or no cell where the track needs them.

    has_tables = ~isempty(layout.table_page);
    run.note('no-tables', ~has_tables, 'side', side);
    run.note('no-cells', with_cells && has_tables && isempty(layout.spans), 'side', side);
end
