function [answered, total] = coverage(data)
    %COVERAGE How many of the true frames have a pose, and their total.

    answered = nnz(data.frames.answered);
    total = numel(data.frames.answered);
end
