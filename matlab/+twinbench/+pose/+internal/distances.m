function lengths = distances(poses)
    %DISTANCES The length of each translation, for poses as rows of 12 numbers.

    lengths = sqrt(sum(poses(:, 4:4:12).^2, 2));
end
