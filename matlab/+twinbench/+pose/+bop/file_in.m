function path = file_in(folder, name)
    %FILE_IN A file however it was saved, or else where it should be.

    path = twinbench.formats.files.find_file(folder, name);
    if isempty(path)
        path = fullfile(folder, name);
    end
end
