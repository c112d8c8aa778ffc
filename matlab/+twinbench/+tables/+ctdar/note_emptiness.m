function note_emptiness(layout, side, with_cells, notes)
    %NOTE_EMPTINESS Note a side that has no table, or no cell where the track needs them.

    has_tables = ~isempty(layout.table_page);
    notes.add('no-tables', ~has_tables, 'side', side);
    notes.add('no-cells', with_cells && has_tables && isempty(layout.spans), 'side', side);
end
