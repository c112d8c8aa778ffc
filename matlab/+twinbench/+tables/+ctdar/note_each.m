function note_each(run, code, detail, names)
    %NOTE_EACH Count NAMES, a cell, in a note whose DETAIL is the first of them.

    if ~isempty(names)
        run.note(code, numel(names), detail, names{1});
    end
end
