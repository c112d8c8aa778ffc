function [values, found] = look_up(map, ids)
    %LOOK_UP The fields x<id> of MAP as a cell column, with [] where FOUND is false.

    values = cell(numel(ids), 1);
    found = true(numel(ids), 1);
    % ISFIELD lists every field on each call in Octave 7, which takes 0.1 s on the real maps.
    for k = 1:numel(ids)
        try
            values{k} = map.(sprintf('x%d', ids(k)));
        catch
            found(k) = false;
        end
    end
end
