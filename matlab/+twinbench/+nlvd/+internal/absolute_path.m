function path = absolute_path(path)
    %ABSOLUTE_PATH A folder's path, made independent of the current folder.

    path = twinbench.core.values.plain_text(path);
    if ~ischar(path) || ~isrow(path)
        error('twinbench:nlvd:folderName', 'A folder must be given as text.');
    end
    if ~ispc() && (strcmp(path, '~') || strncmp(path, '~/', 2))
        path = [getenv('HOME'), path(2:end)];
    elseif isempty(regexp(path, '^([/\\]|[A-Za-z]:)', 'once'))
        path = fullfile(pwd(), path);
    end
end
