function errors = translation_error(pred, gt)
    %TRANSLATION_ERROR The distance between the translations of two poses.
    %   ERRORS = twinbench.pose.translation_error(PRED, GT) takes poses as twinbench.pose.add does,
    %   and is F x 1, in the unit of the translations.
    %
    %   See also twinbench.pose.rotation_error.

    [pred, gt, usable] = twinbench.kit.poses.paired_poses(pred, gt);
    errors = inf(numel(usable), 1);
    errors(usable) = sqrt(sum((pred(:, 4, :) - gt(:, 4, :)).^2, 1));
end
