function answer = are_boxes(values)
    %ARE_BOXES Whether VALUES is empty or rows of four usable coordinates.

    answer = isnumeric(values) && isreal(values) && ...
        (isempty(values) || (ismatrix(values) && size(values, 2) == 4)) && ...
        all(abs(double(values(:))) <= twinbench.tables.tablebank.largest_coordinate());
end
