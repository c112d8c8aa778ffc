function note_rows(notes, code, records, mask, varargin)
    %NOTE_ROWS Add a note that counts the rows in MASK and names the first.

    if any(mask)
        notes.add(code, nnz(mask), 'frame', ...
                  twinbench.pose.stereobj.place(records, find(mask, 1)), varargin{:});
    end
end
