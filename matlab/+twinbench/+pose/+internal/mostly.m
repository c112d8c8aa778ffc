function suspect = mostly(suspect, measured, object)
    %MOSTLY Keep the suspects that are most of their class's finite measures, not a few wild poses.

    finite = isfinite(measured);
    count = @(mask) twinbench.internal.sum_by(object, mask, max(object));
    most = 2 * count(suspect & finite) > count(finite);
    suspect = suspect & finite & most(object, 1);
end
