function document = parse(bytes, source)
    %PARSE One XML file as the columns that XmlTree joins. Places and rows count within the file.

    twinbench.tables.internal.xml.check_size(numel(bytes), source);
    input.source = source;
    input.bytes = twinbench.tables.internal.xml.decode(reshape(bytes, 1, []), source);
    input.bytes = twinbench.tables.internal.xml.expand_entities(input);
    refuse = @(places, reason) twinbench.tables.internal.xml.refuse(input, places, reason);

    bytes = [input.bytes(:); 0; 0];
    found = twinbench.tables.internal.xml.sections(input);
    markup = bytes;
    hidden = ranges(found.first, found.last);
    markup(hidden) = 32;
    refuse(find(~any(markup == uint8(60))), 'it has no element');
    [tags, attributes] = twinbench.tables.internal.xml.scan_tags(input, markup);
    [element, document.parent, document.last, closer] = nest(tags, bytes, refuse);

    outside = [1:tags.first(1) - 1, tags.last(end) + 1:numel(markup)];
    refuse(outside(markup(outside) > 32), 'there is text outside the root element');
    refuse(found.first((found.is_cdata & ismember(found.first, outside)) | ...
                       (found.is_doctype & found.first > tags.first(1))), ...
           'a CDATA section or DOCTYPE is out of place');
    attribute_key = twinbench.tables.internal.xml.name_keys(bytes, attributes.name_first, ...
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
    [owner, in_value] = twinbench.internal.expand(attributes.first, ...
                                                  attributes.last - attributes.first + 1);
    newlines = cumsum(bytes == uint8(10));
    bytes(in_value) = max(bytes(in_value), 32);
    bytes = twinbench.tables.internal.xml.resolve_references(input, bytes, ...
                                                             find(markup == uint8(38)));
    is_text = is_text & bytes > uint8(0);
    text_so_far = cumsum(is_text);
    kept = bytes(in_value) > 0;

    document.key = twinbench.tables.internal.xml.name_keys(bytes, local_first, ...
                                                           tags.name_last(element));
    document.line = newlines(tags.last(element)) + 1;
    document.text = bytes(is_text);
    document.text_before = text_so_far(tags.last(element));
    document.text_length = text_so_far(tags.last(closer)) - document.text_before;
    element_of_tag = cumsum(~tags.closes);
    document.attribute_element = element_of_tag(attributes.tag, 1);
    document.attribute_key = attribute_key;
    document.attribute_length = twinbench.internal.sum_by(owner(kept), 1, numel(attribute_key));
    document.values = bytes(in_value(kept, 1));
end

function places = ranges(first, last)
    [~, places] = twinbench.internal.expand(first, last - first + 1);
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
    paired = twinbench.internal.where(~tags.is_empty);
    [~, order] = sort(level(paired));
    paired = paired(order);
    closing = twinbench.internal.where(tags.closes(paired));
    keys = twinbench.tables.internal.xml.name_keys(bytes, tags.name_first, tags.name_last);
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
    parent = order(twinbench.internal.count_below(sorted, ranks - n) + 1);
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
    colon = colons(twinbench.internal.count_below(colons, first) + 1);
    prefixed = twinbench.internal.where(colon <= last);
    keys_of = @twinbench.tables.internal.xml.name_keys;
    prefix = keys_of(markup, first(prefixed), colon(prefixed) - 1);
    reserved = keys_of(uint8('xmlns'), [1; 1], [5; 3]);
    declaring = prefixed(prefix == reserved(1), 1);
    declared = [reserved; keys_of(markup, colon(declaring) + 1, last(declaring))];
    refuse(first(prefixed(~ismember(prefix, declared))), 'a namespace prefix is not declared');
    prefixed = prefixed(prefixed <= numel(local_first));
    local_first(prefixed) = colon(prefixed) + 1;
end
