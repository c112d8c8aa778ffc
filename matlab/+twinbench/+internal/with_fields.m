function joined = with_fields(varargin)
    %WITH_FIELDS One struct with the fields of several, in order.

    names = cellfun(@fieldnames, varargin, 'UniformOutput', false);
    values = cellfun(@struct2cell, varargin, 'UniformOutput', false);
    joined = cell2struct(vertcat(values{:}), vertcat(names{:}), 1);
end
