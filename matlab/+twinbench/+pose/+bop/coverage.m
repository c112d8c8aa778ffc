function [answered, total] = coverage(data)
    %COVERAGE How many images have an estimate of a target, and how many have a target.

    answered = numel(unique(data.truth.targets.image(data.answered)));
    total = size(data.truth.targets.image_ids, 1);
end
