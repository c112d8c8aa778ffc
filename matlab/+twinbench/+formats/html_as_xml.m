classdef html_as_xml
    %HTML_AS_XML What a tool that parses HTML as XML sees of a table.

    methods (Static)

        function texts = signs()
            %SIGNS A text that holds none of these reads the same in XML.
            texts = {'<T', 'Span', 'SPAN', 'xmlns', '<![CDATA['};
        end

        function seen = as_xml_is_read(text)
            %AS_XML_IS_READ HTML that reads as the text does in XML; '' if it is no XML, or reads the same.
            %   In XML, CDATA is text, and a name in upper case or in a namespace is another name. So
            %   such a row, cell or span is renamed.
            seen = '';
            has_sign = cellfun(@(sign) any(strfind(text, sign)), twinbench.formats.html_as_xml.signs());
            if ~any(has_sign) || ~is_well_formed(text)
                return
            end
            [sections, between] = regexp(text, '<!--.*?-->|<!\[CDATA\[.*?\]\]>', 'match', 'split');
            is_data = strncmp(sections, '<![', 3);
            sections(is_data) = cellfun(@escaped_content, sections(is_data), 'UniformOutput', false);
            pieces = [between; reshape(sections, 1, []), {''}];
            seen = [pieces{:}];

            blank = '[ \t\r\n]';
            hidden = ['(?!t[rdh])([tT][rdhRDH](?:', blank, '|[/>]))'];
            namespace = '<(?i:html|body|table)(?:_[^<>]*)?_xmlns_*=_*["''][^"'']';
            if ~isempty(regexp(seen, strrep(namespace, '_', blank), 'once'))
                hidden = ['([tT][rdhRDH](?:', blank, '|[/>]))'];
            end
            seen = regexprep(seen, {['<', hidden], ['</', hidden]}, {'<other-$1', '</other-$1'});
            upper_span = '_(?!rowspan|colspan)(?i:rowspan|colspan)(?=_*=_*["''])';
            seen = regexprep(seen, strrep(upper_span, '_', blank), ' other');
            if strcmp(seen, text)
                seen = '';
            end
        end

    end
end

function text = escaped_content(section)
    text = section(numel('<![CDATA[') + 1:end - numel(']]>'));
    text = strrep(strrep(strrep(text, '&', '&amp;'), '<', '&lt;'), '>', '&gt;');
end

function answer = is_well_formed(text)
    answer = true;
    try
        twinbench.formats.xml.parse_xml(twinbench.core.interpreter.to_utf8(text), '');
    catch failure
        if ~twinbench.core.Run.is_about_input(failure)
            rethrow(failure);
        end
        answer = false;
    end
end
