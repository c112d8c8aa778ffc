function opens = opens_run(varargin)
    %OPENS_RUN Mark the rows that differ from the row before in any of the given columns.

    opens = false(numel(varargin{1}), 1);
    opens(1:min(1, end)) = true;
    for k = 1:nargin
        column = varargin{k}(:);
        opens(2:end, 1) = opens(2:end, 1) | column(2:end, 1) ~= column(1:end - 1, 1);
    end
end
