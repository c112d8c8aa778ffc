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
    found = twinbench.tables.internal.xml.sections(input);
    [~, inside] = twinbench.internal.expand(found.first, found.last - found.first + 1);
    bytes(inside(bytes(inside) == 38)) = 1;
    expanded = char(bytes);
    for k = 1:numel(extents)
        name = text(extents{k}(1, 1):extents{k}(1, 2));
        value = char(input.bytes(extents{k}(2, 1) + 1:extents{k}(2, 2) - 1));
        declared = any(found.is_doctype & found.first < extents{k}(1) & found.last > extents{k}(1));
        if declared && ~any(strcmp(name, {'amp', 'lt', 'gt', 'quot', 'apos'}))
            growth = numel(strfind(expanded, ['&', name, ';'])) * numel(value);
            if numel(expanded) + growth > max(5 * numel(bytes), 1e6)
                twinbench.tables.internal.xml.refuse(input, 1, 'its entities expand too far');
            end
            expanded = strrep(expanded, ['&', name, ';'], value);
        end
    end
    bytes = uint8(expanded);
    bytes(bytes == 1) = 38;
end
