function [distinct, phrase, order] = by_phrase(text)
    %BY_PHRASE Sort ids stably as text (10, 100, 2, 9).
    %   PHRASE is each sorted row's place among DISTINCT.

    [text, by_number] = sort(text);
    start = find(twinbench.core.groups.opens_run(text));
    count = diff([start; numel(text) + 1], 1, 1);
    distinct = text(start);
    % Filled up with zeros to ten digits, ids compare as text; the stable sort puts 1 before 10.
    powers = cumprod([1; repmat(10, 9, 1)]);
    digit_count = twinbench.core.groups.count_up_to(powers, distinct);
    [~, as_text] = sort(distinct .* powers(11 - max(digit_count, 1)));
    distinct = distinct(as_text);
    [phrase, row] = twinbench.core.groups.expand(start(as_text), count(as_text));
    order = by_number(row);
end
