classdef characters
    %CHARACTERS Entities, Unicode's compatible forms and white space, for a cell of many texts at once.
    %   The tables ship with twinbench, so that no score depends on the language or its version.

    methods (Static)

        function texts = decode(texts)
            %DECODE Replace &#65;, &#x41; and HTML5's names that end in a semicolon, in one pass.
            has_sign = ~cellfun('isempty', strfind(texts, '&')); %#ok<STRCL1>
            texts(has_sign) = rewritten(texts(has_sign), @decoded);
        end

        function texts = entity_texts(entities)
            %ENTITY_TEXTS What each entity, such as &amp;, stands for; '' if it is unknown.
            words = regexprep(entities(:), '^&|;$', '');
            is_number = strncmp(words, '#', 1);
            codes = zeros(numel(words), 2);
            if any(is_number)
                codes(is_number, 1) = numbered(words(is_number));
            end
            if ~all(is_number)
                known = table_of('entities');
                [is_known, row] = ismember(words, known.names);
                codes(is_known, :) = known.codes(row(is_known), :);
            end
            texts = twinbench.formats.characters.texts_of(nonzeros(codes'), sum(codes > 0, 2));
            texts = reshape(texts, size(entities));
        end

        function texts = fold(texts)
            %FOLD NFKC of Unicode 14, except that Hangul jamo stay apart and accents keep their order.
            owner = twinbench.core.groups.expand([], cellfun('length', texts));
            wide = unique(owner(uint8(['', texts{:}]) > 127));
            texts(wide) = rewritten(texts(wide), @folded);
        end

        function codes = white_space()
            %WHITE_SPACE The code points that count as white space, as a column.
            codes = [9:13, 28:32, 133, 160, 5760, 8192:8202, 8232, 8233, 8239, 8287, 12288]';
        end

        function texts = single_spaced(texts)
            %SINGLE_SPACED Make each run of white space one space.
            texts(:) = rewritten(texts, @with_single_spaces);
        end

        function texts = trim(texts)
            %TRIM Drop the white space at both ends.
            texts(:) = rewritten(texts, @trimmed);
        end

        function texts = tidy(texts)
            %TIDY Make each run of white space one space, and drop those at both ends.
            texts(:) = rewritten(texts, @tidied);
        end

        function [codes, counts] = code_points(texts)
            %CODE_POINTS The texts' code points end to end, as an int32 column, and how many each has.
            %   Half a surrogate pair becomes U+FFFD.
            [bytes, counts] = utf8_of(texts(:));
            wide = twinbench.core.groups.where(bytes > uint8(127));
            [lead, inner] = deal(wide(bytes(wide) >= 192, 1), wide(bytes(wide) < 192, 1));
            following = 1 + (bytes(lead) >= 224) + (bytes(lead) >= 240);
            value = mod(double(bytes(lead)), 2.^(6 - following));
            for k = 1:3
                next = double(bytes(min(lead(following >= k) + k, end)));
                value(following >= k) = 64 * value(following >= k) + mod(next, 64);
            end
            codes = int32(bytes);
            codes(lead) = as_character(value);
            codes(inner) = [];
            codes = codes(:);
            counts = counts - diff([0; twinbench.core.groups.count_up_to(inner, cumsum(counts))], 1, 1);
        end

        function texts = texts_of(codes, counts)
            %TEXTS_OF Undo CODE_POINTS, into a cell column.
            codes = double(codes(:));
            following = (codes >= 128) + (codes >= 2048) + (codes >= 65536);
            [own, place] = twinbench.core.groups.expand(-following, following + 1);
            bytes = floor(codes(own, 1) .* 64.^place);
            is_lead = place == -following(own, 1);
            marks = [0; 192; 224; 240];
            bytes(is_lead) = bytes(is_lead) + marks(following + 1);
            bytes(~is_lead) = 128 + mod(bytes(~is_lead), 64);
            through = [0; cumsum(following + 1)];
            counts = diff(through([0; cumsum(counts(:))] + 1), 1, 1);
            starts = twinbench.core.groups.starts_of(counts);
            texts = twinbench.formats.text.span_texts(uint8(bytes), starts, counts);
        end

    end
end

function [bytes, counts] = utf8_of(texts)
    joined = ['', texts{:}];
    bytes = twinbench.core.interpreter.to_utf8(joined)';
    counts = cellfun('length', texts);
    % A call for each text is needed only where chars are not bytes already.
    if numel(bytes) ~= numel(joined)
        parts = cellfun(@twinbench.core.interpreter.to_utf8, texts, 'UniformOutput', false);
        [bytes, counts] = deal([parts{:}]', cellfun('length', parts));
    end
end

function codes = as_character(codes)
    is_character = codes > 0 & codes <= 1114111 & (codes < 55296 | codes >= 57344);
    codes(~is_character) = 65533;
end

function codes = numbered(words)
    % The character of each word such as #65 or #x41, and 0 for any other.
    most_digits = 8;  % With this many, a number is past the last code point.
    is_decimal = ~cellfun('isempty', regexp(words, '^#[0-9]++$', 'once'));
    is_hexadecimal = ~cellfun('isempty', regexp(words, '^#[xX][0-9a-fA-F]++$', 'once'));
    digits = regexprep(words, sprintf('^#[xX]?0*+(.{0,%d}).*', most_digits), '0$1');
    codes = zeros(size(words));
    codes(is_decimal) = as_character(str2double(digits(is_decimal)));
    codes(is_hexadecimal) = as_character(cellfun(@(own) sscanf(own, '%x'), digits(is_hexadecimal)));
end

function texts = rewritten(texts, rewrite)
    % REWRITE takes and gives two columns: all code points, and the text that each belongs to.
    [codes, counts] = twinbench.formats.characters.code_points(texts);
    if ~isempty(codes)
        [codes, owner] = rewrite(double(codes), twinbench.core.groups.expand([], counts));
        counts = twinbench.core.groups.sum_by(owner, 1, numel(texts));
        texts = twinbench.formats.characters.texts_of(codes, counts);
    end
end

function [codes, owner] = decoded(codes, owner)
    % Entities are ASCII, so the search can do without the other characters.
    [first, last, found] = regexp(char(min(max(codes', 1), 127)), '&#?\w++;', 'start', 'end', 'match');
    if isempty(found)
        return
    end
    [distinct, ~, kind] = unique(found(:));
    texts = twinbench.formats.characters.entity_texts(distinct);
    [new, count] = twinbench.formats.characters.code_points(texts);
    start = twinbench.core.groups.starts_of(count);
    edits = struct('first', first(:), 'last', last(:), 'start', start(kind(:)), 'count', count(kind(:)));
    edits = twinbench.core.groups.take(edits, edits.count > 0 & owner(edits.first) == owner(edits.last));
    [codes, owner] = spliced(codes, owner, edits, double(new));
end

function [codes, owner] = folded(codes, owner)
    folds = table_of('folds');
    row = twinbench.core.groups.find_sorted(codes, folds.code);
    places = twinbench.core.groups.where(row);
    edits = struct('first', places, 'last', places, 'start', folds.start(row(places), 1), ...
                   'count', folds.count(row(places), 1));
    [codes, owner] = spliced(codes, owner, edits, folds.forms);

    % The second of a pair never starts another, so all pairs can be joined at once.
    pairs = table_of('compositions');
    while true
        row = twinbench.core.groups.find_sorted(pair_key(codes(1:end - 1, 1), codes(2:end, 1)), pairs.key);
        places = twinbench.core.groups.where(row > 0 & diff(owner, 1, 1) == 0);
        if isempty(places)
            return
        end
        edits = struct('first', places, 'last', places + 1, 'start', row(places), 'count', 1);
        [codes, owner] = spliced(codes, owner, edits, pairs.code);
    end
end

function key = pair_key(first, second)
    key = first * 2^21 + second;
end

function [codes, owner] = spliced(codes, owner, edits, new)
    % Each edit puts its count of NEW codes, from its start, in the places from its first to its last.
    [source, width] = deal((1:numel(codes))', ones(size(codes)));
    [~, covered] = twinbench.core.groups.expand(edits.first, edits.last - edits.first + 1);
    width(covered) = 0;
    width(edits.first) = edits.count;
    source(edits.first) = numel(codes) + edits.start;
    [place, index] = twinbench.core.groups.expand(source, width);
    codes = [codes; new];
    [codes, owner] = deal(codes(index, 1), owner(place, 1));
end

function [codes, owner] = with_single_spaces(codes, owner)
    is_white = ismember(codes, twinbench.formats.characters.white_space());
    codes(is_white) = 32;
    kept = ~is_white | twinbench.core.groups.opens_run(is_white, owner);
    [codes, owner] = deal(codes(kept, 1), owner(kept, 1));
end

function [codes, owner] = trimmed(codes, owner)
    is_visible = ~ismember(codes, twinbench.formats.characters.white_space());
    % A character stays if the nearest visible ones, at it or on either side, are of its own text.
    before = cummax(owner .* is_visible);
    after = flipud(cummin(flipud(owner ./ is_visible)));
    kept = before == owner & after == owner;
    [codes, owner] = deal(codes(kept, 1), owner(kept, 1));
end

function [codes, owner] = tidied(codes, owner)
    [codes, owner] = with_single_spaces(codes, owner);
    is_first = twinbench.core.groups.opens_run(owner);
    kept = codes ~= 32 | ~(is_first | [is_first(2:end, 1); true]);
    [codes, owner] = deal(codes(kept, 1), owner(kept, 1));
end

function content = table_of(name)
    % One of the tables that tools/make_characters.py writes, as columns.
    persistent known
    if ~isfield(known, name)
        file = fullfile(twinbench.core.paths.shared_folder(), 'catalog', 'characters', [name, '.json']);
        known.(name) = as_columns(name, jsondecode(fileread(file)));
    end
    content = known.(name);
end

function content = as_columns(name, records)
    switch name
        case 'entities'
            records = [records{:}];
            content.names = records(1, :)';
            content.codes = reshape([records{2:3, :}], 2, [])';
        case 'folds'
            content.forms = vertcat(records{:});
            content.count = cellfun('length', records) - 1;
            content.start = twinbench.core.groups.starts_of(content.count + 1) + 1;
            content.code = content.forms(content.start - 1);
        case 'compositions'
            content = struct('key', pair_key(records(:, 1), records(:, 2)), 'code', records(:, 3));
    end
end
