function poses = symmetries(info, step)
    %SYMMETRIES An object's symmetries as 3 x 4 x S poses, for MSSD and MSPD.
    %   POSES = twinbench.pose.symmetries(INFO) takes the object's entry in models_info.json, as
    %   JSONDECODE gives it. Two fields are read, if present: symmetries_discrete, with a row of
    %   16 numbers for each 4 x 4 matrix by rows, and symmetries_continuous, a struct array with
    %   axis and offset. The identity comes first, then every other product of a turn and a
    %   discrete symmetry.
    %
    %   POSES = twinbench.pose.symmetries(INFO, STEP) makes ceil(pi / STEP) equal turns of each
    %   continuous symmetry. The default is 0.01.
    %
    %   See also twinbench.pose.mssd, twinbench.pose.mspd.

    if nargin < 2
        step = 0.01;
    end
    poses = twinbench.kit.pose_errors.symmetries(info, step);
end
