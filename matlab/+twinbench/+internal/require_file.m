function require_file(path)
    %REQUIRE_FILE Raise an error unless PATH is a file. It is not opened.

    if isfolder(path)
        error('twinbench:file:missing', '%s is a folder, but a file is needed here.', path);
    end
    if ~isfile(path)
        error('twinbench:file:missing', ...
              'There is no file %s. Check the path, and that you may read its folder.', path);
    end
end
