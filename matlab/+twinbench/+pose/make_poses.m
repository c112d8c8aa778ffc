function poses = make_poses(rotations, translations, varargin)
    %MAKE_POSES Poses [R, t] as 3 x 4 x F, from rotations and translations.
    %   POSES = twinbench.pose.make_poses(ROTATIONS, TRANSLATIONS, 'form', FORM, 'unit', UNIT) takes
    %   F rotations from model to camera and F x 3 TRANSLATIONS, and gives poses in metres. A single
    %   vector may be a column. UNIT is that of TRANSLATIONS: 'm', 'cm' or 'mm'. FORM is one of:
    %
    %       'matrix'          3 x 3 x F, used as given: R * x turns the column x
    %       'wxyz', 'xyzw'    F x 4 Hamilton quaternions in that order, which are normalised
    %       'rotvec'          F x 3 axes times angles in radians
    %
    %   POSES = twinbench.pose.make_poses(..., 'to_unit', 'mm') gives the poses in another unit.
    %
    %   A pose with a zero quaternion or a number that is not finite is NaN throughout, which scores
    %   as a miss.
    %
    %   See also twinbench.pose.read_model, twinbench.pose.add, twinbench.Evaluator.

    [given, rest] = twinbench.core.options.take_pairs(varargin, {'form', 'unit', 'to_unit'});
    if isempty(given.form) || isempty(given.unit) || ~isempty(rest)
        error('twinbench:evaluate:usage', ...
              ['Call make_poses(rotations, translations, ''form'', form, ''unit'', unit). The only ', ...
               'other option is to_unit.']);
    end
    to_unit = twinbench.core.options.with_defaults({given.to_unit}, 'm');
    poses = twinbench.kit.own_poses.make_poses(rotations, translations, given.form, given.unit, to_unit);
end
