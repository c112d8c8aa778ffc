function errors = vsd(points, faces, pred, gt, camera, depth, diameter, varargin)
    %VSD The share of an object's visible surface on which two poses disagree.
    %   ERRORS = twinbench.pose.vsd(POINTS, FACES, PRED, GT, CAMERA, DEPTH, DIAMETER) takes a mesh
    %   of N x 3 POINTS and M x 3 FACES (rows of POINTS, from 1), and poses in one image as
    %   twinbench.pose.add does. CAMERA is that image's 3 x 3 matrix K, whose skew is ignored. DEPTH
    %   is its H x W depth in the unit of the points, with 0 where it is unknown. ERRORS is F x T,
    %   from 0 to 1, and Inf where either pose is not finite.
    %
    %   ERRORS = twinbench.pose.vsd(..., NAME, VALUE) sets 'delta' (how far a surface may lie behind
    %   DEPTH and be visible; by default BOP's 15 mm), 'taus' (T tolerances as shares of DIAMETER;
    %   by default 0.05, 0.1, ..., 0.5), 'backend' or 'threads'.
    %
    %   See also twinbench.pose.mssd, twinbench.pose.add.

    model.points = twinbench.kit.poses.as_points(points, 'points', 3, 1);
    [first, second, usable] = twinbench.kit.poses.pose_maps(pred, gt);
    if ~is_real_matrix(faces) || size(faces, 2) ~= 3 || ...
       ~all(faces(:) >= 1 & faces(:) <= size(model.points, 1) & faces(:) == round(faces(:)))
        error('twinbench:pose:faces', 'faces must be M x 3 rows of points, counted from 1.');
    end
    if ~is_real_matrix(depth) || ~all(depth(:) >= 0 & double(depth(:)) <= 1e70)
        error('twinbench:pose:depth', 'depth must be H x W and finite, with 0 for unknown.');
    end
    model.faces = full(double(faces));
    camera = twinbench.kit.poses.checked_cameras(camera, true);
    images = twinbench.kit.surface.depth_stack({full(depth)}, 1, camera);

    rule = struct('delta', 15, 'taus', twinbench.kit.surface.shares());
    rule.diameter = twinbench.kit.poses.checked_positive(diameter, 'diameter', false, false);
    for k = fliplr(1:2:numel(varargin) - 1)
        is_named = strcmpi(varargin{k}, {'delta', 'taus'});
        if any(is_named)
            name = lower(char(varargin{k}));
            rule.(name) = twinbench.kit.poses.checked_positive(varargin{k + 1}, name, ...
                                                               is_named(2), is_named(1));
            varargin(k:k + 1) = [];
        end
    end
    choice = twinbench.kernels.backends.choose('raster', varargin);
    errors = inf(numel(usable), numel(rule.taus));
    errors(usable, :) = twinbench.kit.surface.discrepancies(model, reshape(first, [], 12), ...
                                                            reshape(second, [], 12), images, ...
                                                            ones(nnz(usable), 1), rule, choice);
end

function answer = is_real_matrix(value)
    answer = isnumeric(value) && isreal(value) && ismatrix(value) && ~isempty(value);
end
