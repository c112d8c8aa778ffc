function [keys, values] = reduce(items, options, quirks)
    %REDUCE gAP and mAP and, at level 0, the accuracies and the top box's IoU.

    [global_ap, mean_ap] = twinbench.nlvd.internal.average_precisions(items.detections, quirks);
    keys = [named('gAP@', options.ap_thresholds), named('mAP@', options.ap_thresholds)];
    values = [global_ap, mean_ap];
    if ~isempty(items.localizations)
        grid = twinbench.nlvd.internal.accuracy(items.localizations, options.ranks)';
        endings = named('/top', options.ranks);
        endings(options.ranks == 1) = {''};
        names = strcat(repmat(named('acc@', options.acc_thresholds), size(grid, 1), 1), ...
                       repmat(endings', 1, size(grid, 2)));
        top_iou = items.localizations.top_iou;
        keys = [keys, names(:)', {'iou_mean', 'iou_median'}];
        values = [values, grid(:)', mean(top_iou), median(top_iou)];
    end
end

function names = named(prefix, numbers)
    names = strcat(prefix, strsplit(twinbench.core.options.value_text(numbers), ','));
end
