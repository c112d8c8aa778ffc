function check_names(names, source)
    %CHECK_NAMES Refuse names that would lead out of the folder in which they name a file.

    wrong = cellfun('isempty', names) | ...
        ~cellfun('isempty', regexp(names, '^\.\.?$|[/\\\x00-\x1f]|^[A-Za-z]:', 'once'));
    if any(wrong)
        error('twinbench:stereobj:name', ...
              '%s: ''%s'' must be a plain name, not empty and not a path.', ...
              source, names{find(wrong, 1)});
    end
end
