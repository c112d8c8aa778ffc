function name = result_name(pred)
    %RESULT_NAME A result file's name up to its first dot; '' for a result in memory.

    name = '';
    if ischar(pred)
        name = twinbench.formats.files.file_name(pred);
        name = name(1:find([name, '.'] == '.', 1) - 1);
    end
end
