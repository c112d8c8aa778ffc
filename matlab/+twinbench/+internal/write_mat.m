function write_mat(path, variables)
    %WRITE_MAT Save the fields of VARIABLES as a MAT file of version 7, whole or not at all.

    if twinbench.internal.is_octave()
        % On a full disk, Octave's SAVE cuts the file short and reports nothing.
        bytes = save('-v7', '-', '-struct', 'variables');
        twinbench.internal.write_whole(path, uint8(bytes));
    else
        twinbench.internal.replace_file(path, @(draft) save_fields(draft, variables));
    end
end

function save_fields(path, variables) %#ok<INUSD>
    save(path, '-struct', 'variables', '-v7');
end
