function path = find_file(folder, name)
    %FIND_FILE The file NAME in FOLDER, also with an upper-case extension or .gz added; else ''.

    [parent, stem, extension] = fileparts(name);
    shouted = fullfile(parent, [stem, upper(extension)]);
    for candidate = {name, shouted, [name, '.gz'], [shouted, '.gz'], [shouted, '.GZ']}
        path = fullfile(folder, candidate{1});
        if isfile(path)
            return
        end
    end
    path = '';
end
