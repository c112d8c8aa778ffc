function [distinct, where, place] = matlab_unique(values, varargin)
    %MATLAB_UNIQUE Indices are columns, and by default those of the first occurrences.
    if nargout < 2
        distinct = unique(values, varargin{:});
        return
    elseif ~any(ismember(varargin, {'first', 'last', 'stable'}))
        varargin{end + 1} = 'first';
    end
    [distinct, where, place] = unique(values, varargin{:});
    where = where(:);
    place = place(:);
end
