function listing = matlab_dir(path)
    %MATLAB_DIR Only * is a pattern, and the field folder has its links resolved.
    [folder, pattern] = deal(path, '*');
    if ~isfolder(path)
        [folder, stem, extension] = fileparts(make_absolute_filename(path));
        pattern = [stem, extension];
    end
    names = readdir(folder);
    if ~strcmp(pattern, '*')
        pieces = regexprep(ostrsplit(pattern, '*'), '([^\w\x80-\x{10ffff}])', '\\$1');
        names = names(~cellfun('isempty', regexp(names, ['^', strjoin(pieces, '.*'), '$'], 'once')));
    end
    are_folders = cellfun(@(name) isfolder([folder, '/', name]), names(:), 'UniformOutput', false);
    listing = struct('name', names(:), 'folder', canonicalize_file_name(folder), 'isdir', are_folders);
end
