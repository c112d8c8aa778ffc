function limit = largest_coordinate()
    %LARGEST_COORDINATE Readers refuse a point of an outline beyond this.

    limit = twinbench.internal.limit('coordinate', 'ctdar');
end
