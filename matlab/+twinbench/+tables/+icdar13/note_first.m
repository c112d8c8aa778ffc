function note_first(run, code, files, names)
    %NOTE_FIRST Add a finding for each of FILES, which are places in NAMES, and name the first.

    if ~isempty(files)
        run.note(code, numel(files), 'name', names{min(files)});
    end
end
