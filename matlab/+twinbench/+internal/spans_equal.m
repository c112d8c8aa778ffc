function matches = spans_equal(bytes, starts, counts, text)
    %SPANS_EQUAL Mark the stretches of UTF-8 bytes that spell TEXT, as a logical column.

    wanted = twinbench.internal.to_utf8(text);
    matches = counts(:) == numel(wanted);
    places = reshape(starts(matches), [], 1) + (0:numel(wanted) - 1);
    matches(matches) = all(reshape(bytes(places), size(places)) == wanted, 2);
end
