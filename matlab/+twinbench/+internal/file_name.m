function name = file_name(path)
    %FILE_NAME The last part of a path, with its extension.

    [~, stem, extension] = fileparts(path);
    name = [stem, extension];
end
