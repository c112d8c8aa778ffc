function ids = ids_from_text(list)
    %IDS_FROM_TEXT A column for a list of numbers and of digits as text; NaN for anything else.

    list = twinbench.core.values.as_cells(list)';
    ids = NaN(size(list));
    is_number = cellfun(@isnumeric, list) & cellfun('prodofsize', list) == 1;
    ids(is_number) = [list{is_number}];
    is_digits = cellfun('isclass', list, 'char');
    is_digits(is_digits) = ~cellfun('isempty', regexp(list(is_digits), '^[0-9]+$', 'once'));
    ids(is_digits) = str2double(list(is_digits));
end
