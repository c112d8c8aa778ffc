function bop(~, folder)
    %BOP BOP's AR and AP, from a data set's files to scores. Lengths are millimetres.
    %   It writes a data set in the empty FOLDER and scores poses on it.

    [z, y, x] = ndgrid([-20, 20], [-30, 30], [-40, 40]);
    points = [x(:), y(:), z(:)];  % A box.
    half_turn = diag([-1, -1, 1, 1]);
    info = struct('diameter', 107.7, 'symmetries_discrete', reshape(half_turn', 1, 16));
    true_pose = [eye(3), [0; 0; 800]];
    images = 1:4;

    fprintf('== BOP on a synthetic data set ==\n');
    write_data_set(folder, points, info, images);

    fprintf('\n-- A half turn of a symmetric box is no error to MSSD\n');
    turned = true_pose * half_turn;
    add = twinbench.pose.add(points, turned, true_pose);
    mssd = twinbench.pose.mssd(points, turned, true_pose, twinbench.pose.symmetries(info));
    fprintf('ADD is %g mm and MSSD is %g mm.\n', add, mssd);

    fprintf('\n-- Score image by image; each estimate is 9 mm further to the side than the last\n');
    evaluator = twinbench.Evaluator('bop', folder, 'dataset', 'icbin');
    for image = images
        estimate = turned;  % Your model goes here.
        estimate(1, 4) = estimate(1, 4) + 9 * (image - 1);
        evaluator.update(struct('scene_id', 1, 'im_id', image, 'obj_id', 1, 'score', 0.9, ...
                                'pose', estimate));
    end
    report = evaluator.compute();
    for key = {'ar_vsd', 'ar_mssd', 'ar_mspd', 'ar'}
        fprintf('%s is %.6f\n', key{1}, report.metrics(key{1}));
    end
    disp(report.signature);

    fprintf('\n-- In detection every estimate counts; here a wrong one outranks each right one\n');
    misplaced = [eye(3), [200; 0; 800]];
    pred = struct('scene_id', 1, 'im_id', num2cell(images), 'obj_id', [1, 1], 'score', [0.9, 0.5], ...
                  'pose', cat(3, misplaced, turned));
    report = twinbench.evaluate('bop', pred, folder, 'dataset', 'icbin', 'task', 'detection', 'derive', true);
    fprintf('ap is %.6f\n', report.metrics('ap'));
    averaged = twinbench.pose.leaderboard_mean({report});
    disp(averaged.message);
end

function write_data_set(root, points, info, images)
    % One scene in BOP's layout: the box in front of a wall that is 1 m away.
    scene = fullfile(root, 'test', '000001');
    write = @twinbench.formats.output.write_whole;
    targets = struct('scene_id', 1, 'im_id', num2cell(images), 'obj_id', 1, 'inst_count', 1);
    write(fullfile(root, 'test_targets_bop19.json'), jsonencode(targets));
    info.symmetries_discrete = {info.symmetries_discrete};
    write(fullfile(root, 'models_eval', 'models_info.json'), by_id(1, info));
    instance = struct('obj_id', 1, 'cam_R_m2c', reshape(eye(3), 1, 9), 'cam_t_m2c', [0, 0, 800]);
    write(fullfile(scene, 'scene_gt.json'), by_id(images, {instance}));
    write(fullfile(scene, 'scene_gt_info.json'), by_id(images, {struct('visib_fract', 1)}));
    camera = struct('cam_K', [500, 0, 320, 0, 500, 240, 0, 0, 1], 'depth_scale', 1);
    write(fullfile(scene, 'scene_camera.json'), by_id(images, camera));
    % 480 x 640 values of 1000. It is a ready file, since not every Octave can write 16 bits.
    wall = fullfile(twinbench.core.paths.shared_folder(), 'sample', 'bop', 'wall.png');
    for image = images
        name = sprintf('%06d.png', image);
        write(fullfile(scene, 'depth', name), twinbench.formats.files.read_raw(wall));
    end

    sides = [0, 1, 3, 2; 4, 5, 7, 6; 0, 1, 5, 4; 2, 3, 7, 6; 0, 2, 6, 4; 1, 3, 7, 5];
    write(fullfile(root, 'models_eval', 'obj_000001.ply'), ...
          [sprintf('ply\nformat ascii 1.0\nelement vertex 8\n'), ...
           sprintf('property float %c\n', 'xyz'), ...
           sprintf('element face 6\nproperty list uchar int vertex_indices\nend_header\n'), ...
           sprintf('%d %d %d\n', points'), sprintf('4 %d %d %d %d\n', sides')]);
end

function text = by_id(ids, value)
    % Numbers cannot be field names, so the object is written by hand.
    members = arrayfun(@(id) sprintf('"%d": %s', id, jsonencode(value)), ids, ...
                       'UniformOutput', false);
    text = ['{', strjoin(members, ', '), '}'];
end
