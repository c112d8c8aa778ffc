function offsets = pose_offsets(pred, gt)
    %POSE_OFFSETS The rotation error in degrees, and the shift along and across the optical axis.
    %   Poses are 3-by-4-by-n, and each field is a column.

    change = reshape(pred - gt, 12, [])';
    % From the distance between the matrices: an arc cosine of the trace is noisy near 0.
    chord = round(1e12 * sqrt(sum(change(:, 1:9).^2, 2) / 8)) / 1e12;
    chord(chord > 1) = 1;
    offsets.rotation = 2 * asin(chord) * 180 / pi;
    offsets.depth = abs(change(:, 12));
    offsets.lateral = hypot(change(:, 10), change(:, 11));
end
