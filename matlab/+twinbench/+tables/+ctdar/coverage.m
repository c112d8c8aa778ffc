function [answered, total] = coverage(data)
    %COVERAGE How many pages have a well-formed result, and how many pages there are.

    answered = nnz(~data.results.unreadable);
    total = numel(data.pages);
end
