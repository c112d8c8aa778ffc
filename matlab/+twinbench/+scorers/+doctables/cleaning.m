classdef cleaning
    %CLEANING Clean the HTML of tables as OmniDocBench 1.5 does before it compares them.

    methods (Static)

        function [cleaned, parsed, is_unusual] = clean(tables)
            %CLEAN The cleaned texts, and those as they parse. IS_UNUSUAL marks where the tool may differ.
            found = twinbench.formats.html_tags.scan(tables, true);
            markup = twinbench.formats.html.nest(found, false);
            texts = twinbench.formats.characters.fold(strrep(written_back(found, markup), newline, ''));
            texts = regexprep(texts, '^(?>.*?<table(?![A-Za-z0-9_]))[^>]*+>(.*)</table>.*|^.+', '$1');
            texts = regexprep(texts, {' (?:style|height|width|align|class)="[^"]*+"', '</?tbody>'}, '');
            texts = regexprep(twinbench.formats.characters.single_spaced(texts), ...
                              '</?(?:sup|sub|span|div|p)>', '');
            texts = twinbench.formats.stretches.deleted_between(texts, '<colgroup>', '</colgroup>');
            cleaned = cellfun(@(text) ['<html><body><table border="1" >', text, '</table></body></html>'], ...
                              texts, 'UniformOutput', false);
            parsed = twinbench.formats.html.parse(cleaned);
            is_unusual = is_sloppy(tables, found, markup) | has_odd_tags(parsed);
        end

    end
end

function texts = written_back(found, markup)
    % Write each document from its tree, with the tags that TAGS_OF gives.
    [tokens, total] = deal(reshape(markup.tokens, [], 1), numel(found.document_end));
    ends = found.document_end + 2 * cumsum(twinbench.core.groups.sum_by(markup.document, 1, total));
    % A piece of text that is only white space becomes its line end, if it has one, and so goes.
    is_tag = tokens >= markup.first_tag;
    opens_piece = [is_tag; true];
    opens_piece([0; ends] + 1) = true;
    piece = cumsum(opens_piece(1:end - 1, 1));
    is_blank = tokens == 32 | (tokens >= 9 & tokens <= 13 & tokens ~= 11);
    stays = true(nnz(opens_piece), 1);
    stays(piece(tokens == 10)) = false;
    stays(piece(~is_blank & ~is_tag)) = true;
    width = double(stays(piece, 1));

    [kinds, first, kind] = unique(found.tags.kind(markup.tag, 1));
    tags = cell(2, numel(kinds));
    for k = 1:numel(kinds)
        tags(:, k) = tags_of(markup.names{markup.name(first(k))}, found.written{kinds(k)});
    end
    [codes, counts] = twinbench.formats.characters.code_points(tags(:));
    starts = numel(tokens) + twinbench.core.groups.starts_of(counts);
    [source, places, tag] = deal((1:numel(tokens))', [markup.open; markup.close], ...
                                 [2 * kind(:) - 1; 2 * kind(:)]);
    [source(places), width(places)] = deal(starts(tag), counts(tag));
    maths = markup.outermost(markup.named('math'));
    [~, inside] = twinbench.core.groups.expand(markup.open(maths) + 1, ...
                                               markup.close(maths) - markup.open(maths));
    width(inside) = 0;
    [~, index] = twinbench.core.groups.expand(source, width);
    [codes, through] = deal([tokens; codes], [0; cumsum(width)]);
    texts = twinbench.formats.characters.texts_of(codes(index), diff(through([0; ends] + 1), 1, 1));
end

function tags = tags_of(name, written)
    % What an element's start and end become.
    tags = {''; ''};
    if strcmp(name, '!--')
        tags{1} = written;
    elseif ~any(strcmp(name, {'thead', 'span'}))
        [keys, given] = twinbench.formats.html_tags.attributes_of(written);
        if strcmp(name, 'math')
            tags{1} = ['$', given{strcmp(keys, 'alttext')}, '$'];
            return
        elseif strcmp(name, 'th')
            name = 'td';
        end
        [keys, order] = sort(keys);
        attributes = cellfun(@(key, value) [' ', key, '="', value, '"'], keys, given(order), ...
                             'UniformOutput', false);
        tags = {['<', name, attributes{:}, '>']; ['</', name, '>']};
        if any(strcmp(name, {'br', 'hr', 'img', 'col', 'meta'}))
            tags = {['<', name, attributes{:}, '/>']; ''};
        end
    end
end

function marked = is_sloppy(tables, found, markup)
    % Mark the tables whose markup the tool's first parser may mend otherwise.
    has = @(pattern) twinbench.formats.stretches.has_match(tables, pattern);
    marked = found.has_other_entity | (has('<br>') & has('<br/>')) | ...
        has('&#(?:0*+1(?:2[89]|[3-5][0-9])|[xX]0*+[89][0-9a-fA-F]);');
    unended = regexp(tables, '&[A-Za-z][A-Za-z0-9]*+(?!;)', 'match');
    table = twinbench.core.groups.expand([], cellfun('length', unended));
    if ~isempty(table)
        meanings = twinbench.formats.characters.entity_texts(strcat([unended{:}], ';'));
        marked(table(~cellfun('isempty', meanings))) = true;
    end
    is_cut = twinbench.formats.stretches.has_match(found.written, '^</?[A-Za-z][^<>]*+(?!>)');
    marked(found.tags.document(is_cut(found.tags.kind))) = true;
    inline = find(~markup.named('html', 'body', 'table', 'thead', 'tbody', 'tfoot', 'tr', 'td', 'th'));
    is_open = markup.holds(inline, markup.named('td', 'th')) & ~markup.holds(inline, markup.named('table'));
    marked(markup.document(inline(is_open))) = true;
end

function marked = has_odd_tags(parsed)
    % Mark the cleaned tables that the tool's second parser may read otherwise.
    is_known = parsed.named('html', 'body', 'table', 'tbody', 'tfoot', 'tr', 'td', 'caption', 'col', 'b', ...
                            'i', 'u', 's', 'em', 'strong', 'sup', 'sub', 'div', 'p', 'br', 'img', 'a', ...
                            'ul', 'ol', 'li', 'code');
    is_cell = parsed.named('td');
    is_character = [parsed.tokens(:) < parsed.first_tag; false];
    is_odd = ~is_known | (is_cell & parsed.enclosed(is_cell) & is_character(parsed.close + 1, 1));
    marked = twinbench.core.groups.sum_by(parsed.document, is_odd, numel(parsed.is_page)) > 0;
end
