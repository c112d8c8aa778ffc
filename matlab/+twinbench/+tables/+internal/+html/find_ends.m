function ends = find_ends(tags, names)
    %FIND_ENDS The byte before which each element of SCAN's TAGS ends, by the rules of HTML.

    % CLOSES(a, b) says whether a start tag of group a ends an innermost element of group b.
    [~, group] = ismember(names(:), {'td', 'th', 'tr', 'thead', 'tbody', 'tfoot', 'head', 'body'});
    group(group == 0) = 9;
    closes = false(9);
    closes(1:2, 1:2) = true;
    closes(3, 1:3) = true;
    closes(5:6, 1:6) = true;
    closes(8, 7) = true;

    ends = tags.document_end;
    if isempty(ends)
        return
    end
    tags.group = group(tags.name, 1);
    ends(tags.is_whole) = tags.byte(tags.is_whole) + 1;

    % In a document whose tags nest as written, counting finds each tag's innermost open element.
    count = numel(ends);
    is_start = ~tags.is_end & ~tags.is_whole;
    before = cumsum(is_start - tags.is_end) - (is_start - tags.is_end);
    opens = twinbench.core.groups.opens_run(tags.document);
    depth = before - before(cummax((1:count)' .* opens));
    key = depth * count + (1:count)';
    starts = twinbench.core.groups.where(is_start);
    [sorted, order] = sort(key(starts) + count);
    inner = [1; starts(order)];
    inner = inner(1 + twinbench.core.groups.count_up_to(sorted, key));
    is_stray = tags.is_end & (depth <= 0 | tags.name(inner) ~= tags.name);
    is_implied = ~tags.is_end & depth > 0 & closes(tags.group + 9 * (tags.group(inner) - 1));
    is_sloppy = ismember(tags.document, tags.document(is_stray | is_implied));
    matched = tags.is_end & ~is_sloppy;
    ends(inner(matched)) = tags.byte(matched);

    first = [find(opens); count + 1];
    for k = twinbench.core.groups.where(is_sloppy(opens))'
        own = first(k):first(k + 1) - 1;
        ends(own) = one_by_one(twinbench.core.groups.take(tags, own), ends(own), closes, numel(names));
    end
    ends = ends(~tags.is_end, 1);
end

function ends = one_by_one(tags, ends, closes, name_count)
    [name, group, byte] = deal(tags.name, tags.group, tags.byte);
    [is_end, is_whole] = deal(tags.is_end, tags.is_whole);
    stack = zeros(size(name));
    open_count = zeros(name_count, 1);
    depth = 0;
    for k = 1:numel(name)
        kept = depth;
        if ~is_end(k)
            while kept > 0 && closes(group(k), group(stack(kept)))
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
            ends(inner) = byte(k);
            open_count(name(inner)) = open_count(name(inner)) - 1;
        end
        depth = kept;
        if ~is_end(k) && ~is_whole(k)
            depth = depth + 1;
            stack(depth) = k;
            open_count(name(k)) = open_count(name(k)) + 1;
        end
    end
end
