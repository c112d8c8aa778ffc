function note_each(notes, code, detail, names)
    %NOTE_EACH Count NAMES, a cell, in a note whose DETAIL is the first of them.

    if ~isempty(names)
        notes.add(code, numel(names), detail, names{1});
    end
end
