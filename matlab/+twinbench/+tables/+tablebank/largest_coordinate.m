function limit = largest_coordinate()
    %LARGEST_COORDINATE The size beyond which a coordinate is refused.

    limit = twinbench.core.catalog.limit('coordinate', 'tablebank');
end
