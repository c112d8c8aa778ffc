function write_file(path, content)
    %WRITE_FILE Write bytes as they are, or text as UTF-8, making any missing folders.
    folder = fileparts(path);
    if ~isempty(folder) && ~isfolder(folder)
        mkdir(folder);
    end
    % Octave's chars are UTF-8 already.
    if ischar(content) && ~exist('OCTAVE_VERSION', 'builtin')
        content = unicode2native(content, 'UTF-8');
    end
    [file, reason] = fopen(path, 'w');
    assert(file >= 0, 'testing:write', 'Cannot write %s: %s', path, reason);
    fwrite(file, uint8(content), 'uint8');
    fclose(file);
end
