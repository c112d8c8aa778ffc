classdef xml
    %XML Read XML safely, into the columns that XmlTree joins.

    methods (Static)

        function bytes = read_xml_bytes(path, run)
            %READ_XML_BYTES A file's bytes with any gzip undone, which RUN hears of unless it is [].
            %   The encoding is left to PARSE_XML, since XML names its own.

            limit = twinbench.core.catalog.limit('xml_bytes');
            bytes = twinbench.formats.files.read_raw(path, limit);
            check_size(numel(bytes), path);
            if ~twinbench.formats.compression.is_gzip(bytes)
                return
            end
            try
                bytes = twinbench.formats.compression.inflate_gzip(bytes, path, limit);
            catch failure
                if strcmp(failure.identifier, 'twinbench:archive:size')
                    check_size(Inf, path);
                end
                rethrow(failure);
            end
            twinbench.formats.text.note_form(path, 'compressed with gzip', run);
        end

        function document = parse_xml(data, source)
            %PARSE_XML A uint8 row as the columns that XmlTree joins. Places and rows count within the file.
            %   SOURCE names it in errors: twinbench:xml:malformed if it is not well-formed, :entity for a
            %   document type that declares more than short, plain entities, and :size past the limit.

            check_size(numel(data), source);
            input.source = source;
            input.bytes = decode(reshape(data, 1, []), source);
            input.bytes = twinbench.formats.xml_markup.expand_entities(input);
            refuse = @(places, reason) twinbench.formats.xml_markup.refuse(input, places, reason);

            bytes = [input.bytes(:); 0; 0];
            found = twinbench.formats.xml_markup.sections(input);
            markup = bytes;
            hidden = ranges(found.first, found.last);
            markup(hidden) = 32;
            refuse(find(~any(markup == uint8(60))), 'it has no element');
            [tags, attributes] = twinbench.formats.xml_markup.scan_tags(input, markup);
            [element, document.parent, document.last, closer] = nest(tags, bytes, refuse);

            outside = [1:tags.first(1) - 1, tags.last(end) + 1:numel(markup)];
            refuse(outside(markup(outside) > 32), 'there is text outside the root element');
            refuse(found.first((found.is_cdata & ismember(found.first, outside)) | ...
                               (found.is_doctype & found.first > tags.first(1))), ...
                   'a CDATA section or DOCTYPE is out of place');
            attribute_key = twinbench.formats.xml_markup.name_keys(bytes, attributes.name_first, ...
                                                                   attributes.name_last);
            [sorted, order] = sortrows([attributes.tag, attribute_key]);
            refuse(attributes.first(order(all(diff(sorted, 1, 1) == 0, 2))), 'an attribute is repeated');
            local_first = local_names(markup, tags.name_first(element), tags.name_last(element), ...
                                      attributes, refuse);

            steps = zeros(numel(bytes), 1);
            steps(tags.last + 1) = -1;
            steps(tags.first) = steps(tags.first) + 1;
            is_text = ~cumsum(steps);
            endings = strfind(char(markup'), ']]>');
            refuse(endings(is_text(endings)), 'the text holds ]]>');
            is_text(hidden) = false;
            is_text(ranges(found.first(found.is_cdata) + 9, found.last(found.is_cdata) - 3)) = true;

            % Line breaks and tabs in a value are blanks, unless a reference gives them.
            [owner, in_value] = twinbench.core.groups.expand(attributes.first, ...
                                                             attributes.last - attributes.first + 1);
            newlines = cumsum(bytes == uint8(10));
            bytes(in_value) = max(bytes(in_value), 32);
            bytes = twinbench.formats.xml_markup.resolve_references(input, bytes, ...
                                                                    find(markup == uint8(38)));
            is_text = is_text & bytes > uint8(0);
            text_so_far = cumsum(is_text);
            kept = bytes(in_value) > 0;

            document.key = twinbench.formats.xml_markup.name_keys(bytes, local_first, ...
                                                                  tags.name_last(element));
            document.line = newlines(tags.last(element)) + 1;
            document.text = bytes(is_text);
            document.text_before = text_so_far(tags.last(element));
            document.text_length = text_so_far(tags.last(closer)) - document.text_before;
            element_of_tag = cumsum(~tags.closes);
            document.attribute_element = element_of_tag(attributes.tag, 1);
            document.attribute_key = attribute_key;
            document.attribute_length = twinbench.core.groups.sum_by(owner(kept), 1, numel(attribute_key));
            document.values = bytes(in_value(kept, 1));
        end

        function values = to_numbers(bytes, lengths)
            %TO_NUMBERS Texts that lie end to end as a column of numbers; NaN for all but a finite decimal.

            lengths = lengths(:);
            ends = cumsum(lengths + 1);
            text = repmat(uint8(32), 1, sum(lengths + 1));
            inside = true(size(text));
            inside(ends) = false;
            text(inside) = max(bytes, 32);

            allowed = false(1, 256);
            allowed(1 + double(' 0123456789+-.eE')) = true;
            odd = ~allowed(double(text) + 1);
            words_so_far = cumsum(text > 32 & [true, text(1:end - 1) == 32]);
            sound = ~any(odd) && isequal(reshape(words_so_far(ends), 1, []), 1:numel(lengths));
            if sound
                [values, sound] = twinbench.formats.words.scan_numbers(text);
            end
            if ~sound && ~isempty(lengths)
                text(odd) = uint8('?');
                words = mat2cell(char(text), 1, lengths + 1)';
                values = str2double(words);
                form = '^ *[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$';
                values(cellfun('isempty', regexp(words, form, 'once'))) = NaN;
            elseif ~sound
                values = zeros(0, 1);
            end
            values(~isfinite(values)) = NaN;
        end

    end
end

function places = ranges(first, last)
    [~, places] = twinbench.core.groups.expand(first, last - first + 1);
end

function [element, parent, last, closer] = nest(tags, bytes, refuse)
    % Each element's opening tag, parent, last descendant and closing tag.
    opens = ~tags.closes & ~tags.is_empty;
    depth_after = cumsum(opens - tags.closes);
    refuse(tags.first(depth_after < 0), 'a closing tag has no opening tag');
    level = depth_after + ~opens;
    refuse(tags.first(level > 256), 'elements are nested over 256 deep');
    refuse(tags.first(1 + find(depth_after(1:end - 1) == 0)), 'there is a second root element');

    % On each level, every closing tag follows its opening tag.
    paired = twinbench.core.groups.where(~tags.is_empty);
    [~, order] = sort(level(paired));
    paired = paired(order);
    closing = twinbench.core.groups.where(tags.closes(paired));
    keys = twinbench.formats.xml_markup.name_keys(bytes, tags.name_first, tags.name_last);
    refuse(tags.first(paired(closing(keys(paired(closing)) ~= keys(paired(closing - 1))))), ...
           'opening and closing tags do not match');
    refuse(numel(bytes) * find(depth_after(end) > 0), 'it ends before its tags are closed');
    closer = (1:numel(opens))';
    closer(paired(closing - 1)) = paired(closing);

    element = find(~tags.closes);
    closer = closer(element);
    elements_so_far = cumsum(~tags.closes);
    last = elements_so_far(closer);
    n = numel(element);
    ranks = level(element) * n + (1:n)';
    [sorted, order] = sort(ranks);
    order = [0; order];
    parent = order(twinbench.core.groups.count_below(sorted, ranks - n) + 1);
end

function local_first = local_names(markup, first, last, attributes, refuse)
    % Where each element's name begins after its prefix. A prefix must be declared in the file.
    local_first = first;
    colons = [find(markup == uint8(58)); Inf];
    if isscalar(colons)
        return
    end
    first = [first; attributes.name_first];
    last = [last; attributes.name_last];
    colon = colons(twinbench.core.groups.count_below(colons, first) + 1);
    prefixed = twinbench.core.groups.where(colon <= last);
    keys_of = @twinbench.formats.xml_markup.name_keys;
    prefix = keys_of(markup, first(prefixed), colon(prefixed) - 1);
    reserved = keys_of(uint8('xmlns'), [1; 1], [5; 3]);
    declaring = prefixed(prefix == reserved(1), 1);
    declared = [reserved; keys_of(markup, colon(declaring) + 1, last(declaring))];
    refuse(first(prefixed(~ismember(prefix, declared))), 'a namespace prefix is not declared');
    prefixed = prefixed(prefixed <= numel(local_first));
    local_first(prefixed) = colon(prefixed) + 1;
end

function bytes = decode(bytes, source)
    % An XML file as UTF-8 with LF line ends, holding only characters that XML allows.
    %   The byte-order mark comes first: editors change the encoding and leave the declaration.

    input = struct('bytes', bytes, 'source', source);
    [encoding, mark_length] = twinbench.formats.text.encoding_of(bytes);
    if strcmp(encoding, 'UTF-32')
        twinbench.formats.xml_markup.refuse(input, 1, 'it is UTF-32');
    elseif mark_length > 0
        bytes = bytes(mark_length + 1:end);
    elseif strcmp(encoding, 'UTF-8')
        declared = regexp(char(min(bytes(1:min(200, end)), 127)), ...
                          '^<\?xml[^>]*?\sencoding\s*=\s*["'']([^"''>]+)["'']', 'tokens', 'once');
        if ~isempty(declared) && ~any(strcmpi(declared{1}, {'UTF-8', 'UTF8'}))
            encoding = upper(declared{1});
            if any(strncmp(encoding, {'UTF', 'UCS'}, 3))
                twinbench.formats.xml_markup.refuse(input, 1, ['it cannot be read as ', encoding]);
            end
        end
    end
    if ~strcmp(encoding, 'UTF-8')
        [bytes, sound] = twinbench.formats.text.converted(bytes, encoding);
        twinbench.formats.xml_markup.refuse(input, find(~sound), ['it cannot be read as ', encoding]);
    end

    bytes = twinbench.formats.text.with_newlines(bytes);
    input.bytes = bytes;
    controls = find(bytes < uint8(32));
    controls = controls(bytes(controls) ~= 9 & bytes(controls) ~= 10);
    twinbench.formats.xml_markup.refuse(input, controls, 'it holds a control character');
    if any(bytes > uint8(127))
        [~, faults] = twinbench.formats.text.is_utf8(bytes);
        % XML also bars U+FFFE and U+FFFF.
        barred = [strfind(char(bytes), char([239 191 190])), strfind(char(bytes), char([239 191 191]))];
        twinbench.formats.xml_markup.refuse(input, [faults; barred(:)], 'the text is not UTF-8');
    end
end

function check_size(bytes, source)
    % Refuse an XML file of too many bytes.

    limit = twinbench.core.catalog.limit('xml_bytes');
    if bytes > limit
        error('twinbench:xml:size', ...
              ['%s is over %d MiB, the limit for one XML file. Look for repeated tables or ', ...
               'embedded images.'], source, limit / 2^20);
    end
end
