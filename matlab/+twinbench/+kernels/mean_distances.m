function means = mean_distances(kernel, points, first, second, pairs)
    %MEAN_DISTANCES A mean distance for each frame, on the back end that the PAIRS choose.
    %   POINTS is N x 3 and the poses are 3 x 4 x F, all finite. KERNEL 'mean_paired' measures
    %   between a point's places under the two poses, and 'mean_nearest' from each point under
    %   SECOND to the nearest under FIRST.

    count = size(points, 1);
    frames = size(first, 3);
    searches = strcmp(kernel, 'mean_nearest');
    % The GPU compares all pairs and is slow to start, so auto keeps it for many frames of a model
    % that is too small for a tree to save much.
    repays_gpu = searches && count <= 2^14 && count * frames >= 2^27;
    choice = twinbench.kernels.choose('distances', pairs, repays_gpu);
    if isempty(choice.mex)
        means = twinbench.kernels.portable_means(kernel, points, first, second);
        return
    end

    % Ctrl-C is heard between slices, which take about a tenth of a second.
    step = ceil(2^22 / count) * min(choice.threads, twinbench.kernels.core_count());
    if searches && strcmp(choice.backend, 'cuda')
        step = ceil(min(2^35 / count^2, 2^24 / count));
    end
    means = zeros(frames, 1);
    for start = 1:step:frames
        part = start:min(start + step - 1, frames);
        means(part) = choice.mex(kernel, points', permute(first(:, :, part), [2, 1, 3]), ...
                                 permute(second(:, :, part), [2, 1, 3]), choice.threads);
    end
end
