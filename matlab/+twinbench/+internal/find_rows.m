function places = find_rows(sought, distinct)
    %FIND_ROWS The place of each row of a matrix among the DISTINCT rows of another, or 0.

    places = zeros(size(sought, 1), 1);
    if ~isempty(sought) && ~isempty(distinct)
        [~, places] = ismember(sought, distinct, 'rows');
    end
end
