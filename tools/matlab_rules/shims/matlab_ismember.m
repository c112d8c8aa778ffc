function [found, place] = matlab_ismember(values, set, varargin)
    %MATLAB_ISMEMBER The place is that of the first occurrence in SET, where Octave gives the last.
    if nargout < 2
        found = ismember(values, set, varargin{:});
        return
    elseif ischar(set) && iscell(values)
        set = {set};
    elseif isempty(varargin)
        set = set(:);
    end
    [found, place] = ismember(values, flipud(set), varargin{:});
    place(found) = rows(set) + 1 - place(found);
end
