function names = error_names()
    %ERROR_NAMES What can go wrong with a table, as a row. See also COUNT_VERDICTS.

    names = {'missed', 'spurious', 'split', 'merged', 'loose', 'tight'};
end
