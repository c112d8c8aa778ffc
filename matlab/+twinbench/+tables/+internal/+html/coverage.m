function [answered, total] = coverage(pairs)
    %COVERAGE How many true tables have a prediction, and their total.

    answered = nnz(pairs.answered);
    total = numel(pairs.names);
end
