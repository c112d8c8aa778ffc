function sums = matlab_cumsum(values, varargin)
    %MATLAB_CUMSUM Integers are summed in their own class, which saturates.
    if isinteger(values)
        varargin{end + 1} = 'native';
    end
    sums = cumsum(values, varargin{:});
end
