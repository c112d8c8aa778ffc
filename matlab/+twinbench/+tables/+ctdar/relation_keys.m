function [wanted, given] = relation_keys(compared, column)
    %RELATION_KEYS Numbers for the true and predicted relations, equal if one maps to the other.
    %   COMPARED has both sides' relations as wanted and given, the cell_count of the prediction,
    %   and mapped: the predicted cell of each true one, with a COLUMN for each threshold.

    % An unmapped cell is 0, which is in no predicted relation.
    key = @(first, second, vertical) (first * (compared.cell_count + 1) + second) * 2 + vertical;
    wanted = key(compared.mapped(compared.wanted.first, column), ...
                 compared.mapped(compared.wanted.second, column), compared.wanted.vertical);
    given = key(compared.given.first, compared.given.second, compared.given.vertical);
end
