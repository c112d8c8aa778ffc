function [precision, recall] = curve(correct, positives)
    %CURVE The precision and the recall after each box of a ranked list; a column for each list.

    found = cumsum(correct, 1);
    precision = found ./ (1:size(found, 1))';
    recall = found / positives;
end
