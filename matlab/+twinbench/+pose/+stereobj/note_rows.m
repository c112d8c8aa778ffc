function note_rows(run, code, records, mask, varargin)
    %NOTE_ROWS Add a note that counts the rows in MASK and names the first.

    if any(mask)
        run.note(code, nnz(mask), 'frame', ...
                 twinbench.pose.stereobj.place(records, find(mask, 1)), varargin{:});
    end
end
