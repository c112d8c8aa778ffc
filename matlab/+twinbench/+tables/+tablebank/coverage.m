function [answered, total] = coverage(data)
    %COVERAGE How many pages the prediction names, and how many there are.

    answered = sum([data.answered]);
    total = sum(arrayfun(@(subset) numel(subset.truth.image_id), data));
end
