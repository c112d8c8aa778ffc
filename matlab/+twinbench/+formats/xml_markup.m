classdef xml_markup
    %XML_MARKUP Find the sections, tags, entities and references of an XML file.

    methods (Static)

        function found = sections(input)
            %SECTIONS The comments, CDATA, processing instructions and document type of a file.
            %   FOUND has the columns first and last, which are byte places, and is_cdata and is_doctype.

            text = [char(input.bytes), blanks(9)];
            first = sort([strfind(text, '<!'), strfind(text, '<?')])';
            first = reshape(first, [], 1);
            is_instruction = reshape(text(first + 1) == '?', [], 1);
            is_comment = opens_with(text, first, '<!--');
            is_cdata = opens_with(text, first, '<![CDATA[');
            is_doctype = opens_with(text, first, '<!DOCTYPE');

            last = inf(size(first));
            last(is_instruction) = next_place(text, '?>', first(is_instruction) + 2) + 1;
            last(is_comment) = next_place(text, '--', first(is_comment) + 4) + 2;
            last(is_cdata) = next_place(text, ']]>', first(is_cdata) + 9) + 2;
            doctype = find(is_doctype, 1);
            if ~isempty(doctype)
                rest = char(min(input.bytes(first(doctype):end), 127));
                ending = regexp(rest, '^[^\[>]*+(\[.*?\]\s*)?>', 'end', 'once');
                last(doctype) = first(doctype) - 1 + min([ending, Inf]);
            end

            % What looks like a section inside another is only text.
            kept = true(size(first));
            if any(first(2:end) < last(1:end - 1))
                reach = 0;
                for k = 1:numel(first)
                    kept(k) = first(k) > reach;
                    if kept(k)
                        reach = last(k);
                    end
                end
            end
            unclosed = kept & text(min(last, numel(text)))' ~= '>';
            twinbench.formats.xml_markup.refuse(input, first(unclosed), ...
                                                'a comment, CDATA section or declaration is broken');
            check_declarations(input, text, first(kept & is_instruction), last(kept & is_instruction));
            found = struct('first', first(kept, 1), 'last', last(kept, 1), ...
                           'is_cdata', is_cdata(kept, 1), 'is_doctype', is_doctype(kept, 1));
        end

        function [tags, attributes] = scan_tags(input, markup)
            %SCAN_TAGS The tags of a file and their attributes, as columns of byte places.
            %   MARKUP is a uint8 column: the file with its comments and other sections blanked out, and
            %   two NULs at the end. Round k reads attribute k of every tag that has so many.

            markup = with_name_classes(markup);
            name_bytes = false(256, 1);
            name_bytes(1 + [45, 46, 48:58, 65:90, 95, 97:122, 128:255]) = true;
            name_starts = name_bytes;
            name_starts(1 + [45, 46, 48:57]) = false;
            after_name = seeker(~name_bytes(double(markup) + 1));
            after_blanks = seeker(markup > uint8(32));
            quotes = {seeker(markup == uint8(34)), seeker(markup == uint8(39))};
            refuse = @(places, reason) twinbench.formats.xml_markup.refuse(input, places, reason);

            tags.first = twinbench.core.groups.where(markup == uint8(60));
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

        function bytes = expand_entities(input)
            %EXPAND_ENTITIES Put in the entities that a DOCTYPE declares, or refuse those that may harm.
            %   An entity of at most 64 bytes, with no markup and no other entity, can neither open a file
            %   nor multiply.

            bytes = input.bytes;
            if isempty(strfind(char(bytes), '<!DOCTYPE'))
                return
            end
            text = char(min(bytes, 127));
            plain = ['<!ENTITY\s+([\w.-]+)\s+("(?=[^"'']{0,64}")(?:[^<&%"'']|&#x?[0-9a-fA-F]+;)*"|', ...
                     '''(?=[^"'']{0,64}'')(?:[^<&%"'']|&#x?[0-9a-fA-F]+;)*'')\s*>'];
            extents = regexp(text, plain, 'tokenExtents');
            if numel(extents) ~= numel(strfind(text, '<!ENTITY')) || ...
                    ~isempty(regexp(text, '<!ATTLIST[^>"'']*["'']', 'once'))
                error('twinbench:xml:entity', ...
                      ['%s declares a default attribute, or an entity that is not plain text of at ', ...
                       'most 64 bytes. Write the values in place, and remove the DOCTYPE.'], input.source);
            end

            % A control character, which the file cannot hold, stands in for each & that is only text.
            found = twinbench.formats.xml_markup.sections(input);
            [~, inside] = twinbench.core.groups.expand(found.first, found.last - found.first + 1);
            bytes(inside(bytes(inside) == 38)) = 1;
            expanded = char(bytes);
            for k = 1:numel(extents)
                name = text(extents{k}(1, 1):extents{k}(1, 2));
                value = char(input.bytes(extents{k}(2, 1) + 1:extents{k}(2, 2) - 1));
                declared = any(found.is_doctype & found.first < extents{k}(1) & found.last > extents{k}(1));
                if declared && ~any(strcmp(name, {'amp', 'lt', 'gt', 'quot', 'apos'}))
                    growth = numel(strfind(expanded, ['&', name, ';'])) * numel(value);
                    if numel(expanded) + growth > max(5 * numel(bytes), 1e6)
                        twinbench.formats.xml_markup.refuse(input, 1, 'its entities expand too far');
                    end
                    expanded = strrep(expanded, ['&', name, ';'], value);
                end
            end
            bytes = uint8(expanded);
            bytes(bytes == 1) = 38;
        end

        function bytes = resolve_references(input, bytes, first)
            %RESOLVE_REFERENCES Replace the references, such as &amp; and &#233;, that begin at FIRST.
            %   BYTES is a column and keeps its length: NULs fill what a replacement leaves over.

            if isempty(first)
                return
            end
            reason = 'an & starts no known entity; write it as &amp;';
            ends = [find(bytes == uint8(59)); Inf];
            last = ends(twinbench.core.groups.count_below(ends, first) + 1);
            twinbench.formats.xml_markup.refuse(input, first(last - first > 32), reason);

            % A file uses few distinct references, however often.
            keys = twinbench.formats.xml_markup.name_keys(bytes, first, last);
            [~, example, kind] = unique(keys, 'first');
            replacements = zeros(numel(example), 4, 'uint8');
            for k = 1:numel(example)
                code = code_point(char(min(bytes(first(example(k)):last(example(k))), 127))');
                allowed = any(code == [9, 10, 13]) || (code >= 32 && code < 55296) || ...
                    (code >= 57344 && code < 65534) || (code >= 65536 && code < 1114112);
                twinbench.formats.xml_markup.refuse(input, first(example(k(~allowed))), reason);
                replacements(k, :) = utf8_of(code);
            end
            [~, places] = twinbench.core.groups.expand(first, last - first + 1);
            bytes(places) = 0;
            bytes(first + (0:3)) = replacements(kind, :);
        end

        function keys = name_keys(bytes, first, last)
            %NAME_KEYS A number for each name BYTES(FIRST:LAST), so that names compare as numbers.
            %   It is a sum of the bytes with unrelated 37-bit weights, exact up to 256 bytes.

            persistent weights
            if isempty(weights)
                weights = floor(mod(sqrt(primes(1620)'), 1) * 2^37);
            end
            [name, place] = twinbench.core.groups.expand(first, last - first + 1);
            terms = weights(mod(place - first(name, 1), 256) + 1) .* reshape(double(bytes(place)), [], 1);
            keys = twinbench.core.groups.sum_by(name, terms, numel(first));
        end

        function refuse(input, places, reason)
            %REFUSE Raise the error for a malformed file at the first of the byte PLACES, if there is one.
            %   INPUT has the file's bytes and its name, source.

            if ~isempty(places)
                line = 1 + nnz(input.bytes(1:min(min(places) - 1, end)) == 10);
                error('twinbench:xml:malformed', ...
                      ['%s, line %d: this is not well-formed XML (%s). Write it with an XML library, ', ...
                       'and save it as UTF-8.'], input.source, line, reason);
            end
        end

    end
end

function found = opens_with(text, first, opening)
    found = all(reshape(text(first + (0:numel(opening) - 1)), [], numel(opening)) == opening, 2);
end

function places = next_place(text, ending, from)
    places = zeros(0, 1);
    if ~isempty(from)
        places = [reshape(strfind(text, ending), [], 1); Inf];
        places = places(twinbench.core.groups.count_below(places, from) + 1);
    end
end

function check_declarations(input, text, first, last)
    form = ['^<\?xml\s+version\s*=\s*(["''])1\.\d*\1', ...
            '(\s+encoding\s*=\s*("[A-Za-z][\w.-]*"|''[A-Za-z][\w.-]*''))?', ...
            '(\s+standalone\s*=\s*("yes"|"no"|''yes''|''no''))?\s*\?>$'];
    % Byte 127 stands for any letter beyond ASCII.
    named = '^<\?[A-Za-z_\x7f][\w.\x7f-]*(\s|\?>$)';
    for k = 1:numel(first)
        written = char(min(with_name_classes(uint8(text(first(k):last(k)))'), 127))';
        if ~isempty(regexpi(written, '^<\?(xml)?[\s?]', 'once')) && ...
                (first(k) > 1 || isempty(regexp(written, form, 'once')))
            twinbench.formats.xml_markup.refuse(input, first(k), ...
                                                'the XML declaration is faulty or not first');
        elseif isempty(regexp(written, named, 'once'))
            twinbench.formats.xml_markup.refuse(input, first(k), ...
                                                'a processing instruction has no name');
        end
    end
end

function bytes = with_name_classes(bytes)
    % A column of UTF-8 in which ! starts each character beyond ASCII that no name may hold, such as a
    % no-break space, and - each that may only not start one. The ranges are those of XML 1.0.
    leads = find(bytes >= uint8(192));
    if isempty(leads)
        return
    end
    parts = double(reshape(bytes(min(leads + (0:3), end)), [], 4));
    lengths = 2 + (parts(:, 1) >= 224) + (parts(:, 1) >= 240);
    bits = [mod(parts(:, 1), 2.^(7 - lengths)), mod(parts(:, 2:4), 64)];
    code = floor(bits * (64.^(3:-1:0))' ./ 64.^(4 - lengths));
    starting = [192 216 248 880 895 8204 8304 11264 12289 63744 65008 65536
                214 246 767 893 8191 8205 8591 12271 55295 64975 65533 983039];
    following = [183 768 8255; 183 879 8256];
    within = @(ranges) any(code >= ranges(1, :) & code <= ranges(2, :), 2);
    bytes(leads(~within(starting))) = uint8('!');
    bytes(leads(within(following))) = uint8('-');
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

function code = code_point(reference)
    codes = [38, 60, 62, 34, 39, NaN];
    code = codes(find([strcmp(reference, {'&amp;', '&lt;', '&gt;', '&quot;', '&apos;'}), true], 1));
    if ~isempty(regexp(reference, '^&#[0-9]+;$', 'once'))
        code = str2double(reference(3:end - 1));
    elseif ~isempty(regexp(reference, '^&#x[0-9a-fA-F]+;$', 'once'))
        code = sscanf(reference(4:end - 1), '%x');
    end
end

function bytes = utf8_of(code)
    n = 1 + nnz(code >= [128, 2048, 65536]);
    lead = [0, 192, 224, 240];
    shifted = floor(code ./ 64.^(n - 1:-1:0));
    bytes = [lead(n) + shifted(1), 128 + mod(shifted(2:end), 64), zeros(1, 4 - n)];
end
