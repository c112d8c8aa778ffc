function write_mat(path, variables)
    %WRITE_MAT Save the fields of VARIABLES as a MAT file of version 7, whole or not at all.

    twinbench.internal.replace_file(path, @(draft) save_fields(draft, variables));
end

function save_fields(path, variables) %#ok<INUSD>
    save(path, '-struct', 'variables', '-v7');
end
