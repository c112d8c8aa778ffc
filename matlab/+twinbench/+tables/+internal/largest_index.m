function limit = largest_index()
    %LARGEST_INDEX Readers refuse a row or column beyond this, so that sums of a few are exact.

    limit = twinbench.internal.limit('index', 'ctdar');
end
