classdef html_tags
    %HTML_TAGS Split many HTML texts, however sloppy, into their characters and their tags.

    methods (Static)

        function found = scan(texts, keeps_comments, backend)
            %SCAN Read each text of a cell as a document of its own.
            %   FOUND has characters (the code points end to end, with entities decoded), tags, names
            %   (sorted) and written (the different pieces of markup). For each document it has
            %   document_end, has_other_entity and is_page (it starts with <html or <!doctype, or with a
            %   tag of a page's head).
            %
            %   The tags are columns, in order and as they are written: document; start and stop (the tag
            %   is the bytes start:stop - 1 of its own text, once each line ends in LF); place (how many
            %   characters come before it); kind (in written); name (in names); is_end; is_empty (like
            %   <br>, it has no content); and spans (rowspan and colspan; NaN if not an integer).
            %   A comment that is kept is an empty tag with the name !--.
            if nargin < 3
                backend = [];
            end
            choice = twinbench.kernels.backends.choose('markup', {'backend', backend});
            texts = strrep(strrep(texts(:), char([13, 10]), newline), char(13), newline);
            bytes = cellfun(@twinbench.core.interpreter.to_utf8, texts, 'UniformOutput', false);
            counts = cellfun('length', bytes);
            bytes = [zeros(1, 0, 'uint8'), bytes{:}]';
            % Markup is ASCII, so the search can do without the other characters and their encoding.
            shadow = min(max(bytes, 1), 127);
            patterns = markup_patterns();
            pieces = twinbench.kernels.markup.split(shadow, counts, patterns.text_only, choice);
            [document, start, kind] = deal(pieces.document, pieces.start, pieces.kind);
            first = twinbench.core.groups.starts_of(counts);
            byte = start + first(document, 1) - 1;
            % Markup that repeats is interpreted once. An empty comment keeps the list from being empty.
            distinct = [pieces.distinct; {'<!>'}];
            [meanings, found.names, written] = meanings_of(distinct, patterns, keeps_comments);
            marks = twinbench.core.groups.take(meanings, kind);

            [found.characters, is_kept] = characters_of(texts, bytes, byte, marks);
            before = [0; cumsum(is_kept)];
            [found.written, kind] = as_written(written, kind, bytes, byte, marks.length);
            tags = struct('document', document, 'start', start, 'stop', start + marks.length, ...
                          'place', before(byte, 1), 'kind', kind, 'name', marks.name, ...
                          'is_end', marks.is_end, 'is_empty', marks.is_empty, 'spans', marks.spans);
            found.tags = twinbench.core.groups.take(tags, marks.name > 0);
            found.document_end = before(first + counts, 1);
            found.has_other_entity = false(size(texts));
            found.has_other_entity(document(marks.is_unknown)) = true;
            shadows = mat2cell(char(shadow'), 1, counts)';
            found.is_page = strncmpi(shadows, '<html', 5);
            others = shadows(~found.is_page);
            found.is_page(~found.is_page) = ~cellfun('isempty', regexpi(others, patterns.page, 'once'));
        end

        function [names, values] = attributes_of(tag)
            %ATTRIBUTES_OF A written tag's names, in lower case, and their decoded values, as cell columns.
            %   Of repeats the first counts.
            inside = regexprep(tag, '^</?[\w:.-]+|/?>(?![\s\S])', '');
            attributes = regexp(inside, '[^\s=/]+(?:\s*=\s*(?:"[^"]*"|''[^'']*''|\S*))?', 'match');
            names = lower(regexp(attributes(:), '^[^\s=/]+', 'match', 'once'));
            values = regexprep(attributes(:), {'^[^\s=/]+\s*=?\s*', '^(["''])(.*)\1$'}, {'', '$2'});
            if numel(names) > 1
                is_first = twinbench.core.groups.is_first(names);
                [names, values] = deal(names(is_first), values(is_first));
            end
            if any(inside == '&')
                values = twinbench.formats.characters.decode(values);
            end
        end

    end
end

function patterns = markup_patterns()
    [name_end, inside_tag, comment] = twinbench.kernels.markup.patterns();
    % Up to its end tag, such an element has no markup.
    patterns.text_only = {'style', 'script', 'title'};
    patterns.tag = ['^</?[A-Za-z]', inside_tag, '>?'];
    patterns.page = ['^(?:\s*+<(?:html|!doctype)|(?:\s++|<(?:', comment, '|[!?][^>]*+>|html', inside_tag, ...
                     '>))*+<(?:head|meta|link|base|title|style|script)', name_end, ')'];
end

function [meanings, names, markups] = meanings_of(markups, patterns, keeps_comments)
    % What each piece of markup stands for. Only a tag has a name, and only an entity has codes.
    is_entity = strncmp(markups, '&', 1);
    is_tag = ~is_entity & ~strncmp(markups, '<!', 2) & ~strncmp(markups, '<?', 2);
    words = repmat({'!--'}, size(markups));
    words(is_tag) = lower(regexp(markups(is_tag), '[\w:.-]+', 'match', 'once'));
    has_text = ismember(words, patterns.text_only);
    markups(has_text) = regexp(markups(has_text), patterns.tag, 'match', 'once');
    meanings.length = cellfun('length', markups);

    is_named = is_tag | (keeps_comments & strncmp(markups, '<!--', 4));
    meanings.name = zeros(size(markups));
    [names, ~, meanings.name(is_named)] = unique(words(is_named));
    meanings.is_end = strncmp(markups, '</', 2);
    is_closed = ~cellfun('isempty', regexp(markups, '/>(?![\s\S])', 'once'));
    is_empty_name = ismember(words, {'br', 'hr', 'img', 'col', 'meta', 'link', 'base', '!--'});
    meanings.is_empty = ~meanings.is_end & (is_closed | is_empty_name);
    meanings.spans = ones(numel(markups), 2);
    has_spans = is_tag & ~cellfun('isempty', regexpi(markups, '(?:row|col)span', 'once'));
    for k = twinbench.core.groups.where(has_spans)'
        meanings.spans(k, :) = spans_of(markups{k});
    end

    meanings.codes = zeros(numel(markups), 2);
    if any(is_entity)
        texts = twinbench.formats.characters.entity_texts(markups(is_entity));
        [codes, counts] = twinbench.formats.characters.code_points(texts);
        both = zeros(2, numel(counts));
        both((1:2)' <= counts') = codes;
        meanings.codes(is_entity, :) = both';
    end
    meanings.is_unknown = is_entity & meanings.codes(:, 1) == 0;
end

function [characters, is_kept] = characters_of(texts, bytes, byte, marks)
    % The characters outside the markup, and the bytes at which they start. Those of an entity take the
    % places of its first bytes.
    is_lead = bytes < uint8(128) | bytes >= uint8(192);
    codes = zeros(size(bytes), 'int32');
    codes(is_lead) = twinbench.formats.characters.code_points(texts);
    width = sum(marks.codes > 0, 2);
    for k = 1:2
        codes(byte(width >= k) + k - 1) = marks.codes(width >= k, k);
    end
    is_dropped = ~marks.is_unknown;
    edges = zeros(numel(bytes) + 1, 1);
    edges(byte(is_dropped) + width(is_dropped)) = 1;
    after = byte(is_dropped) + marks.length(is_dropped);
    edges(after) = edges(after) - 1;
    is_kept = is_lead & cumsum(edges(1:end - 1, 1)) == 0;
    characters = codes(is_kept, 1);
end

function [written, kind] = as_written(written, kind, bytes, byte, lengths)
    % The markup that is not all ASCII gets its own characters back.
    wide = twinbench.core.groups.where(bytes > uint8(127));
    last = twinbench.core.groups.count_up_to(byte, wide);
    stops = [0; byte + lengths];
    own = unique(last(wide < stops(last + 1, 1)));
    if ~isempty(own)
        [others, ~, place] = unique(twinbench.formats.text.span_texts(bytes, byte(own), lengths(own)));
        kind(own) = numel(written) + place;
        written = [written; others(:)];
    end
end

function spans = spans_of(tag)
    largest_span = 1e9;
    [names, values] = twinbench.formats.html_tags.attributes_of(tag);
    keys = {'rowspan', 'colspan'};
    spans = [1, 1];
    for k = find(ismember(keys, names))
        value = values{strcmp(names, keys{k})};
        spans(k) = NaN;
        if ~isempty(regexp(value, '^\s*[+-]?\d+\s*$', 'once'))
            spans(k) = max(-largest_span, min(sscanf(value, '%f'), largest_span));
        end
    end
end
