function note_classes(notes, code, names)
    %NOTE_CLASSES Add a note that counts and lists these classes.

    notes.add(code, numel(names), 'classes', strjoin(reshape(names, 1, []), ', '));
end
