function boxes = point_ends(group, scores, quirks)
    %POINT_ENDS The ranked boxes after which a precision-recall curve has a point.

    if ismember('tied-scores', quirks)
        boxes = (1:numel(scores))';
    else
        ends_run = flipud(twinbench.internal.opens_run(flipud(group), flipud(scores)));
        boxes = twinbench.internal.where(ends_run);
    end
end
