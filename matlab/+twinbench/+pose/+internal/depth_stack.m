function images = depth_stack(depth, scale, camera)
    %DEPTH_STACK A cell column of DEPTH images end to end, column by column, for DISCREPANCIES.
    %   SCALE is what each one's values are multiplied by, and CAMERA has its K as a row.

    images.size = [cellfun('size', depth, 2), cellfun('size', depth, 1)];
    images.start = twinbench.internal.starts_of(prod(images.size, 2));
    depth = cellfun(@(image) double(image(:)), depth, 'UniformOutput', false);
    images.pixels = vertcat(depth{:});
    images.scale = scale;
    images.camera = camera(:, [1, 5, 3, 6]);
end
