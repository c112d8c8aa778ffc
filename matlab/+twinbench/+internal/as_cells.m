function cells = as_cells(list)
    %AS_CELLS A list as a cell row, whichever shape JSONDECODE or the user gave it.

    if ischar(list)
        cells = {list};
    elseif iscell(list)
        cells = reshape(list, 1, []);
    else
        cells = num2cell(reshape(list, 1, []));
    end
end
