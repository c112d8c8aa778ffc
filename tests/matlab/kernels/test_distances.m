function tests = test_distances()
    %TEST_DISTANCES ADD, ADD-S and nearest on the portable and native back ends.
    tests = localfunctions();
end

function test_true_points_look_for_predicted_ones()
    points = [0, 0, 0; 4, 0, 0; 8, 0, 0];
    poses = cat(3, eye(3, 4) / 2, eye(3, 4), nan(3, 4));
    for backend = built_backends()
        errors = twinbench.pose.adds(points, poses, poses(:, :, [2, 1, 1]), 'backend', backend{1});
        testing.assert_close(errors, [4 / 3; 2 / 3; inf]);
        errors = twinbench.pose.add(points, poses, eye(4), 'backend', backend{1});
        testing.assert_close(errors, [2; 0; inf]);
        errors = twinbench.pose.adds(points, zeros(3, 4, 0), eye(4), 'backend', backend{1});
        testing.assert_close(errors, zeros(0, 1));
    end
end

function test_nearest_counts_from_one()
    for backend = built_backends()
        [indices, distances] = twinbench.pose.nearest(int8([0, 0; 20, 0]), [3, 4; 20, 1], ...
                                                      'backend', backend{1}, 'threads', 2);
        testing.assert_close([indices, distances], [1, 5; 2, 1]);
    end
end

function test_a_pure_shift_is_exactly_its_length()
    for backend = built_backends()
        shifted = [eye(3), [0.1; 0; 0]];
        errors = twinbench.pose.add(cloud(), shifted, eye(4), 'backend', backend{1});
        testing.assert_close(errors, 0.1, 0);
    end
end

function test_adds_is_at_most_add_and_ignores_a_shared_motion()
    for backend = built_backends()
        for seed = 1:5
            [pred, gt, motion] = deal(rigid(seed), rigid(seed + 10), rigid(seed + 20));
            adds = twinbench.pose.adds(cloud(), pred, gt, 'backend', backend{1});
            assert(adds <= twinbench.pose.add(cloud(), pred, gt, 'backend', backend{1}));
            moved = twinbench.pose.adds(cloud(), motion * pred, motion * gt, 'backend', backend{1});
            testing.assert_close(moved, adds);
        end
    end
end

function test_each_instruction_set_can_be_forced()
    require_native();
    before = getenv('TWINBENCH_SIMD');
    restore = onCleanup(@() setenv('TWINBENCH_SIMD', before));
    setenv('TWINBENCH_SIMD', '');
    choice = twinbench.kernels.backends.choose('distances', {'backend', 'native'});
    names = {'generic', 'avx2', 'avx512'};
    expected = twinbench.pose.adds(cloud(), rigid(1), rigid(2), 'backend', 'portable');
    for name = names(1:find(strcmp(names, choice.mex())))
        setenv('TWINBENCH_SIMD', name{1});
        testing.assert_equal(choice.mex(), name{1});
        errors = twinbench.pose.adds(cloud(), rigid(1), rigid(2), 'backend', 'native');
        testing.assert_close(errors, expected);
    end
end

function test_the_self_test_tells_right_from_wrong()
    % The native MEX file takes the same calls as the CUDA one.
    require_native();
    choice = twinbench.kernels.backends.choose('distances', {'backend', 'native'});
    twinbench.kernels.backends.cuda_self_test(choice.mex);
    wrong = @(name, points, varargin) choice.mex(name, points + 1e-9, varargin{:});
    testing.assert_error(@() twinbench.kernels.backends.cuda_self_test(wrong), ...
                         'twinbench:backend:unavailable');
end

function test_cuda_works_or_is_a_clear_error()
    measure = @() twinbench.pose.adds([0, 0, 0], [eye(3), [3; 4; 0]], eye(4), 'backend', 'cuda');
    if isempty(strfind(twinbench.doctor(), 'cuda      yes'))
        testing.assert_error(measure, 'twinbench:backend:unavailable');
    else
        testing.assert_close(measure(), 5);
    end
end

function names = built_backends()
    target = twinbench.kernels.backends.mex_target('distances', 'native');
    names = {'portable', 'native'};
    names = names(1:1 + ~isempty(target.built));
end

function require_native()
    % A MEX file that is built but does not load still fails the test.
    if isscalar(built_backends())
        testing.skip('Without MEX files, only the portable code is tested. Run twinbench.build_mex.');
    end
end

function points = cloud()
    points = reshape(sin((1:1500).^2), [], 3);
end

function pose = rigid(seed)
    values = reshape(sin(seed * (1:12).^2), 3, 4);
    [rotation, ~] = qr(values(:, 1:3));
    pose = [rotation, values(:, 4); 0, 0, 0, 1];
end
