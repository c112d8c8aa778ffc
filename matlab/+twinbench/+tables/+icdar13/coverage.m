function [answered, total] = coverage(data)
    %COVERAGE How many of the documents to score have a result, and their total.

    answered = nnz(data.answered);
    total = numel(data.answered);
end
