function [precision, recall] = curve(detections, column, phrase)
    %CURVE The precision and the recall after each box, at the threshold in COLUMN.
    %   It ranks all boxes or, if given, those of the PHRASE with this index.

    hits = detections.hit_correct(:, column);
    if nargin < 3
        places = detections.overall;
        phrase = 1:numel(detections.phrase_text);
    else
        places = detections.in_phrase;
        hits = hits & detections.entry_phrase(detections.hit_entry, 1) == phrase;
    end
    correct = false(sum(detections.phrase_box_count(phrase)), 1);
    correct(places.larger(hits) + places.equal_before(hits) + 1) = true;
    found = cumsum(correct, 1);
    precision = found ./ (1:numel(found))';
    recall = found / sum(detections.phrase_positives(phrase));
end
