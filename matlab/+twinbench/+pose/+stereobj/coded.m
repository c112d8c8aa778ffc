function [codes, identity, names] = coded(records)
    %CODED The class, sequence and frame of each row as places among their sorted, distinct NAMES.
    %   CODES is F-by-3. IDENTITY is one number for each row, which sorts as its three names do.

    parts = {records.class, records.sequence, records.frame};
    codes = zeros(numel(records.class), 3);
    identity = zeros(size(codes, 1), 1);
    names = repmat({cell(0, 1)}, 1, 3);
    if isempty(codes)
        return
    end
    for k = 1:3
        % Classes and sequences come in long runs, so only the first of each run is sorted.
        column = parts{k};
        opens = [true; ~strcmp(column(2:end, 1), column(1:end - 1, 1))];
        [names{k}, ~, code] = unique(column(opens));
        codes(:, k) = code(cumsum(opens));
    end
    [~, ~, identity(:)] = unique(codes, 'rows');
end
