function answer = covers_queries(written, asked)
    %COVERS_QUERIES True if WRITTEN has each of the ASKED ids at least as often as it is asked.

    answer = numel(written) >= numel(asked);
    if answer && ~isempty(asked) && ~isequal(written(:), asked(:))
        [~, ~, place] = unique([written(:); asked(:)]);
        answer = all(accumarray(place(:), [ones(numel(written), 1); -ones(numel(asked), 1)]) >= 0);
    end
end
