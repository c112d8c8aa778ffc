function [tags, attributes] = scan_tags(input, markup)
    %SCAN_TAGS The tags of a file and their attributes, as columns of byte places.
    %   MARKUP is a uint8 column: the file with its comments and other sections blanked out, and
    %   two NULs at the end. Round k reads attribute k of every tag that has so many.

    name_bytes = false(256, 1);
    name_bytes(1 + [45, 46, 48:58, 65:90, 95, 97:122, 128:255]) = true;
    name_starts = name_bytes;
    name_starts(1 + [45, 46, 48:57]) = false;
    after_name = seeker(~name_bytes(double(markup) + 1));
    after_blanks = seeker(markup > uint8(32));
    quotes = {seeker(markup == uint8(34)), seeker(markup == uint8(39))};
    refuse = @(places, reason) twinbench.tables.internal.xml.refuse(input, places, reason);

    tags.first = twinbench.internal.where(markup == uint8(60));
    tags.closes = markup(tags.first + 1) == 47;
    tags.name_first = tags.first + 1 + tags.closes;
    refuse(tags.first(~name_starts(double(markup(tags.name_first)) + 1)), ...
           'a < opens no tag; write it as &lt;');
    tags.name_last = seek(after_name, tags.name_first) - 1;
    tags.last = zeros(size(tags.first));
    tags.is_empty = false(size(tags.first));

    limit = [tags.first(2:end, 1); numel(markup)];
    active = (1:numel(tags.first))';
    place = tags.name_last + 1;
    rounds = {zeros(0, 5)};
    while ~isempty(active)
        next = seek(after_blanks, place);
        is_empty = markup(next) == 47 & markup(next + 1) == 62 & ~tags.closes(active);
        ended = markup(next) == 62 | is_empty;
        tags.last(active(ended)) = next(ended) + is_empty(ended);
        tags.is_empty(active(is_empty)) = true;
        if all(ended)
            break
        end
        active = active(~ended);
        next = next(~ended);
        name_end = seek(after_name, next);
        equals = seek(after_blanks, name_end);
        opening = seek(after_blanks, equals + 1);
        closing = seek(quotes{1}, opening + 1);
        single_quoted = markup(opening) == 39;
        closing(single_quoted) = seek(quotes{2}, opening(single_quoted) + 1);
        sound = next > place(~ended) & ~tags.closes(active) & ...
            name_starts(double(markup(next)) + 1) & markup(equals) == 61 & ...
            (markup(opening) == 34 | single_quoted) & closing < min(limit(active), after_name.last);
        refuse(next(~sound), 'a tag is cut short, or an attribute is not written name="value"');
        rounds{end + 1} = [active, next, name_end - 1, opening + 1, closing - 1]; %#ok<AGROW>
        place = closing + 1;
    end
    attributes = cell2struct(num2cell(vertcat(rounds{:}), 1), ...
                             {'tag', 'name_first', 'name_last', 'first', 'last'}, 2);
end

function index = seeker(mask)
    % Every search ends at the first NUL at the latest, so the byte after it can still be read.
    mask(end - 1:end) = true;
    index.last = numel(mask) - 1;
    index.places = min(find(mask), index.last);
    index.rank = cumsum(mask);
end

function places = seek(index, from)
    % The first marked place at or after each of FROM, which are all above 1.
    places = index.places(index.rank(from - 1) + 1);
end
