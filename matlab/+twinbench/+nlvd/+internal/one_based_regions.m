function regions = one_based_regions(records)
    %ONE_BASED_REGIONS A cell of stored 0-based region records as a 1-based struct column.

    if isempty(records)
        regions = cell2struct(cell(6, 0), {'x', 'y', 'width', 'height', 'phrase_id', 'phrase'}, 1);
        return
    end
    try
        regions = vertcat(records{:});
    catch
        % Some records have further fields, which the others get as [].
        regions = records{1};
        for k = 2:numel(records)
            for name = fieldnames(records{k})'
                regions(k, 1).(name{1}) = records{k}.(name{1});
            end
        end
    end
    corners = num2cell([regions.x; regions.y] + 1);
    [regions.x] = corners{1, :};
    [regions.y] = corners{2, :};
end
