function note_rows(run, code, ids, marked)
    %NOTE_ROWS Note how many rows of IDS are MARKED, and name the first.

    if any(marked)
        run.note(code, nnz(marked), 'total', numel(marked), ...
                 'first', twinbench.pose.bop.place(ids(find(marked, 1), :)));
    end
end
