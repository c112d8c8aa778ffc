classdef html
    %HTML Read many HTML texts, however sloppy, into one stream of tokens and columns of elements.

    methods (Static)

        function markup = parse(texts, backend)
            %PARSE Read each text of a cell as a document of its own, into a twinbench.formats.Markup.
            if nargin < 2
                backend = [];
            end
            found = twinbench.formats.html_tags.scan(texts, false, backend);
            markup = twinbench.formats.html.nest(found, true, backend);
        end

        function markup = nest(found, closes, backend)
            %NEST Make a twinbench.formats.Markup of the tags that twinbench.formats.html_tags.scan FOUND.
            %   Unless it CLOSES, a start tag ends no other element.
            %
            %   nested_tags in tests/naive/html_tables.py does the same for one text.
            if nargin < 3
                backend = [];
            end
            choice = twinbench.kernels.backends.choose('markup', {'backend', backend});
            tags = found.tags;
            start = twinbench.core.groups.where(~tags.is_end);
            [group, ends] = ending_rules(found.names);
            [opens, stops, closer] = ...
                twinbench.kernels.markup.nest(tags, group, ends & closes, found.document_end, choice);

            is_border = named(found, {'body', 'html'});
            is_latest = is_border | twinbench.core.groups.opens_run(tags.document);
            latest = cummax((1:numel(is_latest))' .* is_latest);
            is_outside = is_border & tags.is_end;
            row_tags = cumsum(named(found, {'tr', 'thead', 'tbody', 'tfoot'}));
            columns = struct('names', {found.names}, 'document', tags.document(start, 1), ...
                             'name', tags.name(start, 1), 'open', opens, 'close', stops, ...
                             'tag', start, 'spans', tags.spans(start, :), 'is_left_open', closer == 0, ...
                             'follows_body', is_outside(latest(start), 1), 'row_tags', row_tags(start, 1), ...
                             'has_other_entity', found.has_other_entity, 'is_page', found.is_page);
            markup = twinbench.formats.Markup(columns, found.characters);
        end

    end
end

function marked = named(found, names)
    wanted = reshape(ismember(found.names, names), [], 1);
    marked = wanted(found.tags.name, 1);
end

function [group, ends] = ending_rules(names)
    % ENDS(group(a), group(b)) says whether a start tag of name a ends an innermost open element b.
    groups = {'td', 'th', 'tr', 'thead', 'tbody', 'tfoot', 'head', 'body', 'table', 'p', 'div', 'pre', ...
              'a', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'};
    [td, th, tr, thead, tbody, tfoot, head, body] = deal(1, 2, 3, 4, 5, 6, 7, 8);
    [table, p, div, pre, a, headings, other] = deal(9, 10, 11, 12, 13, 14:19, 20);
    ends = false(other);
    ends([td, th], [td, th]) = true;
    ends(tr, [td, th, tr]) = true;
    ends([tbody, tfoot], [td, th, tr, thead, tbody, tfoot]) = true;
    ends(body, head) = true;
    ends(table, [head, p, headings, pre, a]) = true;
    ends(p, [head, p, headings]) = true;
    ends([div, headings], [head, p]) = true;
    [~, group] = ismember(names(:), groups);
    group(group == 0) = other;
end
