function tests = test_stereobj()
    tests = localfunctions();
end

function test_written_poses_score_as_they_do_in_memory()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    truth = struct('class', 'hammer', 'sequence', '1.a', 'frame', {'000007', '7'}, ...
                   'pose', [eye(3), [0; 0; 1]]);
    poses = truth;
    poses(2).pose(1, 4) = 1 / 16;
    file = fullfile(folder, 'hammer.json');
    twinbench.pose.write_submission(poses, file, 'split', 'val', 'form', 'single');
    absent = twinbench.pose.merge_submissions(folder, fullfile(folder, 'all.json'));
    testing.assert_equal(numel(absent), 17);
    for pred = {poses, file, fullfile(folder, 'all.json')}
        report = twinbench.evaluate('stereobj', pred{1}, truth, 'objects_dir', bars());
        frames = report.table('frames');
        testing.assert_equal(frames.frame, {'000007'; '7'});
        testing.assert_close(frames.error, [0; 1 / 16]);
        testing.assert_close(report.metrics('hammer/auc@0.1m'), (100 + 37.5) / 2);
    end
end

function test_names_that_may_have_lost_their_zeros_are_refused()
    gt = testing.fixture('stereobj', 'shifts-and-flip', 'gt.json');
    decoded = jsondecode(fileread(gt));
    testing.assert_error(@() twinbench.evaluate('stereobj', decoded, gt, 'objects_dir', bars()), ...
                         'twinbench:stereobj:layout');
    numbered = struct('class', 'hammer', 'sequence', '1a', 'frame', 1, 'pose', eye(4));
    testing.assert_error(@() twinbench.pose.write_submission(numbered, tempname(), 'split', 'test'), ...
                         'twinbench:stereobj:layout');
end

function folder = bars()
    folder = testing.fixture('stereobj', 'bars');
end
