function note_classes(run, code, names)
    %NOTE_CLASSES Add a note that counts and lists these classes.

    run.note(code, numel(names), 'classes', strjoin(reshape(names, 1, []), ', '));
end
