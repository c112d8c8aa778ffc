function places = place_in_run(group)
    %PLACE_IN_RUN Each row's place in its run of equal values, from 1, as a column.

    places = (1:numel(group))';
    places = places + 1 - cummax(places .* twinbench.internal.opens_run(group), 1);
end
