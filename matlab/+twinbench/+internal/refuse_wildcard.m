function refuse_wildcard(path)
    %REFUSE_WILDCARD Keep MATLAB's DELETE and MOVEFILE from reaching other files through a *.

    if any(path == '*')
        error('twinbench:file:write', 'MATLAB reads * in a path as a pattern; choose another name');
    end
end
