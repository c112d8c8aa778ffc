function name = inner_path(name, role)
    %INNER_PATH Check that NAME stays inside the folder it is joined to, on every platform.

    name = twinbench.core.values.plain_text(name);
    shown = ['a ', class(name)];
    if ischar(name) && size(name, 1) <= 1
        shown = ['''', name, ''''];
        % Windows drops trailing dots and spaces, which would make '.. ' the parent folder.
        enclosed = ['/', regexprep(name, '[/\\]+$', ''), '/'];
        leaves = ~isempty(regexp(enclosed, '^/[A-Za-z]:|[/\\][. ]*[/\\]', 'once'));
        if ~leaves && all(double(name) >= 32)
            return
        end
    end
    error('twinbench:nlvd:folderName', ...
          ['The %s must be a folder name, or several joined by ''/'', without ''..'', ', ...
           'a drive or a leading slash; got %s.'], role, shown);
end
