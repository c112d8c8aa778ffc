classdef html
    %HTML Read many HTML texts, however sloppy, into one stream of tokens and columns of elements.

    methods (Static)

        function markup = parse(texts)
            %PARSE Read each text of a cell as a document of its own, into a twinbench.formats.Markup.
            markup = twinbench.formats.html.nest(twinbench.formats.html_tags.scan(texts, false), true);
        end

        function markup = nest(found, closes)
            %NEST Make a twinbench.formats.Markup of the tags that twinbench.formats.html_tags.scan FOUND.
            %   Unless it CLOSES, a start tag ends no other element.
            tags = found.tags;
            start = twinbench.core.groups.where(~tags.is_end);
            [document, count] = deal(tags.document(start, 1), numel(start));
            closer = closers(tags, found.names, closes);
            closer = closer(start, 1);
            is_closed = closer > 0;

            % Every element gets a start token and an end token. To put these in order, tag k has 4 times:
            %   4k      if it is a document's first tag, what the document before left open ends
            %   4k + 1  the elements that it closes end
            %   4k + 2  its own element starts
            %   4k + 3  that element ends, if it is empty
            after_last = 1 + cumsum(twinbench.core.groups.sum_by(tags.document, 1, numel(found.is_page)));
            end_time = 4 * closer + 1 + 2 * (closer == start);
            end_time(~is_closed) = 4 * after_last(document(~is_closed));
            % The ends are reversed, so that those of one time come from the inside out.
            [~, order] = sort([flipud(end_time); 4 * start + 2]);
            place = zeros(2 * count, 1);
            place(order) = 1:2 * count;
            characters_before = found.document_end(document, 1);
            characters_before(is_closed) = tags.place(closer(is_closed));

            is_border = named(found, {'body', 'html'});
            is_latest = is_border | twinbench.core.groups.opens_run(tags.document);
            latest = cummax((1:numel(is_latest))' .* is_latest);
            is_outside = is_border & tags.is_end;
            row_tags = cumsum(named(found, {'tr', 'thead', 'tbody', 'tfoot'}));
            columns = struct('names', {found.names}, 'document', document, 'name', tags.name(start, 1), ...
                             'open', place(count + 1:end, 1) + tags.place(start, 1), ...
                             'close', flipud(place(1:count, 1)) + characters_before, ...
                             'tag', start, 'spans', tags.spans(start, :), 'is_left_open', ~is_closed, ...
                             'follows_body', is_outside(latest(start), 1), 'row_tags', row_tags(start, 1), ...
                             'has_other_entity', found.has_other_entity, 'is_page', found.is_page);
            markup = twinbench.formats.Markup(columns, found.characters);
        end

    end
end

function marked = named(found, names)
    wanted = reshape(ismember(found.names, names), [], 1);
    marked = wanted(found.tags.name, 1);
end

function [group, ends] = ending_rules(names)
    % ENDS(group(a), group(b)) says whether a start tag of name a ends an innermost open element b.
    groups = {'td', 'th', 'tr', 'thead', 'tbody', 'tfoot', 'head', 'body', 'table', 'p', 'div', 'pre', ...
              'a', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'};
    [td, th, tr, thead, tbody, tfoot, head, body] = deal(1, 2, 3, 4, 5, 6, 7, 8);
    [table, p, div, pre, a, headings, other] = deal(9, 10, 11, 12, 13, 14:19, 20);
    ends = false(other);
    ends([td, th], [td, th]) = true;
    ends(tr, [td, th, tr]) = true;
    ends([tbody, tfoot], [td, th, tr, thead, tbody, tfoot]) = true;
    ends(body, head) = true;
    ends(table, [head, p, headings, pre, a]) = true;
    ends(p, [head, p, headings]) = true;
    ends([div, headings], [head, p]) = true;
    [~, group] = ismember(names(:), groups);
    group(group == 0) = other;
end

function closer = closers(tags, names, closes)
    % The tag that ends each start tag's element, or 0 if the end of the text does.
    %
    % The rule, going through a document with a stack of the open elements:
    % - A start tag ends the innermost element for as long as ENDING_RULES says so, and then opens its
    %   own. An empty element ends at once.
    % - An end tag ends the nearest open element of its name, and all that are open inside that. If
    %   there is none, it is ignored.
    %
    % nested_tags in tests/naive/html_tables.py does just this. Here only sloppy documents need the
    % stack. In a tidy one, each end tag ends the innermost element and no start tag ends any, so
    % counting the tags gives the answer for all such documents at once.
    count = numel(tags.name);
    closer = zeros(count, 1);
    if count == 0
        return
    end
    [group, ends] = ending_rules(names);
    ends = ends & closes;
    tags.group = group(tags.name, 1);
    tags.index = (1:count)';
    closer(tags.is_empty) = tags.index(tags.is_empty);

    % Suppose that all are tidy. Then the innermost element at a tag is the last one that started
    % one level further out, which a search by depth and then by place finds.
    is_start = ~tags.is_end & ~tags.is_empty;
    step = is_start - tags.is_end;
    before = cumsum(step) - step;
    opens = twinbench.core.groups.opens_run(tags.document);
    depth = before - before(cummax(tags.index .* opens));
    key = depth * count + tags.index;
    starts = twinbench.core.groups.where(is_start);
    [inside_starts, order] = sort(key(starts) + count);
    inner = [1; starts(order)];
    inner = inner(1 + twinbench.core.groups.count_up_to(inside_starts, key));

    ends_another = tags.is_end & (depth <= 0 | tags.name(inner) ~= tags.name);
    start_ends_one = ~tags.is_end & depth > 0 & ends(tags.group + size(ends, 1) * (tags.group(inner) - 1));
    is_sloppy = ismember(tags.document, tags.document(ends_another | start_ends_one));
    is_tidy_end = tags.is_end & ~is_sloppy;
    closer(inner(is_tidy_end)) = tags.index(is_tidy_end);

    first = [find(opens); count + 1];
    for k = twinbench.core.groups.where(is_sloppy(opens))'
        own = first(k):first(k + 1) - 1;
        closer(own) = with_stack(twinbench.core.groups.take(tags, own), closer(own), ends, numel(names));
    end
end

function closer = with_stack(tags, closer, ends, name_count)
    [name, group, index] = deal(tags.name, tags.group, tags.index);
    [is_end, is_empty] = deal(tags.is_end, tags.is_empty);
    stack = zeros(size(name));
    open_count = zeros(name_count, 1);
    depth = 0;
    for k = 1:numel(name)
        kept = depth;
        if ~is_end(k)
            while kept > 0 && ends(group(k), group(stack(kept)))
                kept = kept - 1;
            end
        elseif open_count(name(k)) > 0
            while name(stack(kept)) ~= name(k)
                kept = kept - 1;
            end
            kept = kept - 1;
        end
        for level = kept + 1:depth
            inner = stack(level);
            closer(inner) = index(k);
            open_count(name(inner)) = open_count(name(inner)) - 1;
        end
        depth = kept;
        if ~is_end(k) && ~is_empty(k)
            depth = depth + 1;
            stack(depth) = k;
            open_count(name(k)) = open_count(name(k)) + 1;
        end
    end
end
