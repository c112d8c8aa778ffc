function parts = fingerprint(pairs)
    %FINGERPRINT The names, and each true table's text, tags and spans.

    markup = pairs.markup;
    roots = markup.first(markup.named('table'));
    roots = roots(pairs.as_markdown(1, :));
    sizes = markup.sizes(roots);
    [~, elements] = twinbench.core.groups.expand(roots, sizes);
    % The markup's names are in order already.
    [used, ~, place] = unique(markup.name(elements));
    tokens = markup.tokens;
    tokens(markup.open(elements)) = -1;
    tokens(markup.close(elements)) = -2;
    found = roots(roots > 0);
    [~, inside] = twinbench.core.groups.expand(markup.open(found), ...
                                               markup.close(found) - markup.open(found));
    parts = {pairs.names, sizes, markup.names(used), place - 1, markup.spans(elements, :), ...
             tokens(inside)};
end
