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
    [discrete, continuous] = deal(zeros(0, 16), zeros(0, 6));
    if ~isstruct(info) || ~isscalar(info)
        discrete = NaN(1, 16);
        info = struct();
    end
    if isfield(info, 'symmetries_discrete') && ~isempty(info.symmetries_discrete)
        discrete = as_rows(info.symmetries_discrete, 16);
    end
    if isfield(info, 'symmetries_continuous')
        for turn = twinbench.core.values.as_cells(info.symmetries_continuous)
            row = NaN(1, 6);
            if all(isfield(turn{1}, {'axis', 'offset'}))
                row = [as_rows(turn{1}.axis(:)', 3), as_rows(turn{1}.offset(:)', 3)];
            end
            continuous = [continuous; row]; %#ok<AGROW>
        end
    end
    step = twinbench.kit.poses.checked_positive(step, 'step', false, false);
    poses = twinbench.kit.symmetries.symmetry_set(discrete, continuous, step, 'info');
end

function values = as_rows(given, width)
    values = NaN(1, width);
    if isnumeric(given) && isreal(given) && ismatrix(given) && size(given, 2) == width
        values = full(double(given));
    end
end
