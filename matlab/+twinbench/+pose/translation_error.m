function errors = translation_error(pred, gt)
    %TRANSLATION_ERROR The distance between the translations of two poses.
    %   ERRORS = twinbench.pose.translation_error(PRED, GT) takes poses as twinbench.pose.add does,
    %   and is F x 1, in the unit of the translations.
    %
    %   See also twinbench.pose.rotation_error.

    errors = twinbench.kit.pose_errors.translation_error(pred, gt);
end
