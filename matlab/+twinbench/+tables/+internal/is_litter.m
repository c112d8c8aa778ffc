function litter = is_litter(names)
    %IS_LITTER Mark the names, in a cell, that are hidden or that macOS adds to an archive.

    litter = strcmp(names, '__MACOSX') | ...
        (strncmp(names, '.', 1) & ~strcmp(names, '.') & ~strcmp(names, '..'));
end
