classdef answers
    %ANSWERS Find the box in a model's text answer.
    %   A REGEXP for each answer would be slow. So all are joined, and cut at their marks: brackets,
    %   commas and the answers' ends. A box is then a run of certain marks with numbers between them.

    methods (Static)

        function [by_brackets, by_any] = find_boxes(texts)
            %FIND_BOXES The n-by-4 numbers that the rules brackets and any find; NaN where there is no box.
            [by_brackets, by_any] = deal(NaN(numel(texts), 4));
            if isempty(texts)
                return
            end
            [text, ends] = joined(texts);
            is_mark = false(128, 1);
            is_mark(1 + [0, double('[](),')]) = true;
            at = twinbench.core.groups.where(is_mark(1 + double(text)));
            kind = [reshape(text(at), [], 1); repmat(' ', 6, 1)];
            owner = 1 + twinbench.core.groups.count_up_to(ends, at - 1);

            [opens, closes, commas] = deal(kind == '[' | kind == '(', kind == ']' | kind == ')', kind == ',');
            first = twinbench.core.groups.where(opens(1:end - 6, 1) & commas(2:end - 5, 1));
            is_four = commas(first + 2) & commas(first + 3) & closes(first + 4);
            is_pairs = closes(first + 2) & commas(first + 3) & opens(first + 4) & commas(first + 5) & ...
                closes(first + 6);
            if any(is_pairs)
                filled = cumsum(~ismember(text(:), [' ', char(9:13)]));
                between = filled(at(first(is_pairs) + 4)) - filled(at(first(is_pairs) + 2));
                is_pairs(is_pairs) = between == 2;
            end
            pieces = first + [0, 1, 2, 3] + is_pairs * [0, 0, 2, 2];
            pieces = pieces(is_four | is_pairs, :);
            [numbers, is_sound] = numbers_in(text, at, pieces);
            [first, numbers] = deal(pieces(is_sound, 1), numbers(is_sound, :));
            numbers(~all(isfinite(numbers), 2), :) = NaN;

            is_plain = kind(first + 2) == ',' & kind(first + 4) == ']' & ...
                ismember(at(first), bracket_starts(text, ends));
            by_brackets(owner(first(is_plain)), :) = numbers(is_plain, :);

            thinks = reshape(strfind(text, '</think>'), [], 1);
            last_think = zeros(numel(ends), 1);
            last_think(1 + twinbench.core.groups.count_up_to(ends, thinks)) = thinks;
            later = twinbench.core.groups.where(at(first) > last_think(owner(first)));
            leftmost = later(twinbench.core.groups.opens_run(owner(first(later))));
            by_any(owner(first(leftmost)), :) = numbers(leftmost, :);
        end

    end
end

function [text, ends] = joined(texts)
    % ASCII text with a zero after each answer. A character that cannot be part of a box becomes x.
    letters = uint8([texts{:}]);
    letters(letters == uint8(0) | letters > uint8(127)) = uint8('x');
    ends = cumsum(cellfun('length', texts(:)) + 1);
    is_letter = true(1, ends(end));
    is_letter(ends) = false;
    text = repmat(char(0), size(is_letter));
    text(is_letter) = char(letters);
end

function [numbers, is_sound] = numbers_in(text, at, pieces)
    % Each row of PIECES has the four marks that the numbers of a would-be box follow.
    numbers = NaN(size(pieces));
    is_sound = true(size(pieces, 1), 1);
    if isempty(pieces)
        return
    end
    marks = reshape(pieces', [], 1);
    counts = at(marks + 1) - at(marks);
    [piece, index] = twinbench.core.groups.expand(at(marks), counts);
    starts = twinbench.core.groups.starts_of(counts);
    list = reshape(text(index), 1, []);
    list(list < char(14) & list > char(8)) = ' ';
    list(starts) = ',';
    % It matches only what is no number, which is rare, and never goes back.
    number = ' *+[-+]?+(?:[0-9]++(?:\.[0-9]*+)?+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+ *+';
    faults = regexp([list, ','], [',(?!', number, ',)'], 'start');
    is_sound(ceil(piece(faults(1:end - 1)) / 4)) = false;
    list(starts) = ' ';
    numbers(is_sound, :) = reshape(sscanf(list(is_sound(ceil(piece / 4))), '%f'), 4, [])';
end

function starts = bracket_starts(text, ends)
    % Where the rule brackets starts in each answer that has a line with [, three commas and ].
    places = @(mask) [twinbench.core.groups.where(mask); numel(text) + (1:4)'];
    after = @(sorted, from, steps) sorted(twinbench.core.groups.count_up_to(sorted, from) + steps, 1);
    is_open = text == '[';
    opens = twinbench.core.groups.where(is_open & ~[is_open(2:end), false]);
    third_comma = after(places(text == ','), opens, 3);
    closing = after(places(text == ']'), third_comma, 1);
    starts = opens(closing < after(places(text == newline | text == char(0)), opens, 1), 1);
    starts = starts(twinbench.core.groups.opens_run(twinbench.core.groups.count_up_to(ends, starts)), 1);
end
