function [pred, gt, usable] = paired_poses(pred, gt)
    %PAIRED_POSES The pairs in which both poses are finite, as 3 x 4 x n each, and their marks.

    [pred, pred_usable] = twinbench.pose.internal.checked_poses(pred, 'pred');
    [gt, gt_usable] = twinbench.pose.internal.checked_poses(gt, 'gt');
    counts = [numel(pred_usable), numel(gt_usable)];
    if counts(1) ~= counts(2) && ~any(counts == 1)
        error('twinbench:pose:count', 'pred has %d poses and gt has %d. Give one for each.', ...
              counts);
    end
    usable = pred_usable & gt_usable;
    frames = find(usable);
    pred = pred(:, :, min(frames, counts(1)));
    gt = gt(:, :, min(frames, counts(2)));
end
