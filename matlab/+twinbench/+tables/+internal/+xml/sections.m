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
    twinbench.tables.internal.xml.refuse(input, first(unclosed), ...
                                         'a comment, CDATA section or declaration is broken');
    check_declarations(input, text, first(kept & is_instruction), last(kept & is_instruction));
    found = struct('first', first(kept, 1), 'last', last(kept, 1), ...
                   'is_cdata', is_cdata(kept, 1), 'is_doctype', is_doctype(kept, 1));
end

function found = opens_with(text, first, opening)
    found = all(reshape(text(first + (0:numel(opening) - 1)), [], numel(opening)) == opening, 2);
end

function places = next_place(text, ending, from)
    places = zeros(0, 1);
    if ~isempty(from)
        places = [reshape(strfind(text, ending), [], 1); Inf];
        places = places(twinbench.internal.count_below(places, from) + 1);
    end
end

function check_declarations(input, text, first, last)
    form = ['^<\?xml\s+version\s*=\s*(["''])1\.\d*\1', ...
            '(\s+encoding\s*=\s*("[A-Za-z][\w.-]*"|''[A-Za-z][\w.-]*''))?', ...
            '(\s+standalone\s*=\s*("yes"|"no"|''yes''|''no''))?\s*\?>$'];
    % Byte 127 stands for any letter beyond ASCII.
    named = '^<\?[A-Za-z_\x7f][\w.\x7f-]*(\s|\?>$)';
    for k = 1:numel(first)
        written = char(min(uint8(text(first(k):last(k))), 127));
        if ~isempty(regexpi(written, '^<\?(xml)?[\s?]', 'once')) && ...
                (first(k) > 1 || isempty(regexp(written, form, 'once')))
            twinbench.tables.internal.xml.refuse(input, first(k), ...
                                                 'the XML declaration is faulty or not first');
        elseif isempty(regexp(written, named, 'once'))
            twinbench.tables.internal.xml.refuse(input, first(k), ...
                                                 'a processing instruction has no name');
        end
    end
end
