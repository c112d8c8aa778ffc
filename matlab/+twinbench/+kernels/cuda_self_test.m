function cuda_self_test(mex_function)
    %CUDA_SELF_TEST Raise an error unless the GPU agrees with the CPU on a small problem.

    % Sines scatter well enough, and leave the user's random numbers alone.
    points = reshape(sin((1:900).^2), [], 3);
    first = reshape(sin((1:36).^3), 3, 4, []);
    second = first(:, :, [2, 3, 1]);
    inputs = {points', permute(first, [2, 1, 3]), permute(second, [2, 1, 3]), 1};
    [indices, distances] = mex_function('nearest', points', points(:, [2, 3, 1])', 1);
    [cpu_indices, squares] = twinbench.kernels.portable_nearest(points, points(:, [2, 3, 1]));
    gpu = [mex_function('mean_nearest', inputs{:}); mex_function('mean_paired', inputs{:})];
    cpu = [twinbench.kernels.portable_means('mean_nearest', points, first, second)
           twinbench.kernels.portable_means('mean_paired', points, first, second)];
    if ~all(abs([gpu; indices; distances] - [cpu; cpu_indices; sqrt(squares)]) <= 1e-12)
        error('twinbench:backend:unavailable', ...
              'The GPU disagrees with the CPU in a self-test. Please report this.');
    end
end
