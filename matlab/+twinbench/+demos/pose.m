function pose(~, folder)
    %POSE 6D pose from a submission to scores. Lengths are metres, and indices are 1-based.
    %   It makes synthetic poses in the empty FOLDER and scores them.

    classes = {'hammer', 'tube_rack_1.5_2_ml'};  % The benchmark counts the second as symmetric.
    frames = 20;

    fprintf('== 6D pose on synthetic data ==\n');
    points = lattice();
    for name = classes
        twinbench.formats.output.write_whole(fullfile(folder, 'objects', [name{1}, '.xyz']), ...
                                             sprintf('%.3f %.3f %.3f\n', points'));
    end
    truth = [records(classes{1}, frames, @true_pose), records(classes{2}, frames, @true_pose)];
    twinbench.pose.write_submission(truth, fullfile(folder, 'gt.json'), 'split', 'val');

    fprintf('\n-- Measure one pose\n');
    pred = turn_and_shift(pi, [0 0 0.6]);
    gt = turn_and_shift(0, [0 0 0.6]);
    fprintf('The model has %d points and is %.4f m across.\n', ...
            size(points, 1), twinbench.pose.diameter(points));
    fprintf('Half a turn costs %.4f m by ADD, and %.4f m by ADD-S.\n', ...
            twinbench.pose.add(points, pred, gt), twinbench.pose.adds(points, pred, gt));
    [place, distance] = twinbench.pose.nearest(points, [0.1 0.1 0.1]);
    fprintf('Point %d is the nearest to (0.1, 0.1, 0.1), at %.4f m.\n', place, distance);

    fprintf('\n-- Write a file for each class, and merge them for EvalAI\n');
    for name = classes
        poses = records(name{1}, frames - 1, @toy_estimator);
        twinbench.pose.write_submission(poses, fullfile(folder, 'classes', [name{1}, '.json']), ...
                                        'split', 'val', 'form', 'single');
    end
    absent = twinbench.pose.merge_submissions(fullfile(folder, 'classes'), ...
                                              fullfile(folder, 'merged.json'));
    fprintf('%d of the benchmark''s classes are absent, such as %s.\n', numel(absent), absent{1});

    fprintf('\n-- Get a report to cite, under both protocols\n');
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('stereobj', fullfile(folder, 'merged.json'), ...
                                    fullfile(folder, 'gt.json'), ...
                                    'objects_dir', fullfile(folder, 'objects'), ...
                                    'protocol', protocol{1});
        disp(report);
        fprintf('\n');
    end
    errors = report.table('frames');
    fprintf('The %s is %.6f m off in %s.\n', errors.class{2}, errors.error(2), errors.frame{2});
    fprintf('Strict mean/auc@0.1m is %.4f.\n', report.metrics('mean/auc@0.1m'));
end

function poses = records(name, count, pose_of)
    % A struct array with an element for each frame, whose names are text.
    poses = arrayfun(@(k) struct('class', name, 'sequence', 'bench', ...
                                 'frame', sprintf('%06d', k), 'pose', pose_of(k)), 0:count - 1);
end

function matrix = toy_estimator(frame)
    % A 3-by-4 pose [R t] from model to camera. Your model goes here. This one sees no pixels: it
    % cheats by disturbing the true pose, and turns every fifth frame back to front.
    turn = 0.3 * frame + 0.05 * sin(frame) + pi * (mod(frame, 5) == 4);
    matrix = turn_and_shift(turn, [0.01 * frame + 0.004 * cos(frame), 0, 0.6 + 0.001 * frame]);
end

function matrix = true_pose(frame)
    % The object spins as it slides to the right.
    matrix = turn_and_shift(0.3 * frame, [0.01 * frame, 0, 0.6]);
end

function matrix = turn_and_shift(turn, translation)
    matrix = [[cos(turn), -sin(turn), 0; sin(turn), cos(turn), 0; 0, 0, 1], translation'];
end

function points = lattice()
    % A block of 31 x 9 x 5 points, 5 mm apart and sorted along x.
    [z, y, x] = ndgrid(-2:2, -4:4, -15:15);
    points = [x(:), y(:), z(:)] * 0.005;
end
