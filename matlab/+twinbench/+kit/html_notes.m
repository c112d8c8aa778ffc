classdef html_notes
    %HTML_NOTES Notes on what the texts hold that is left out of their scores, or lowers them unseen.

    methods (Static)

        function note_reading(data, reads_text, run)
            %NOTE_READING Note what holds under both protocols. READS_TEXT says whether texts are scored.
            [names, markup, documents] = deal(data.names, data.markup, data.as_markdown);
            roots = twinbench.kit.html_tables.first_tables(markup, documents);
            has_table = roots > 0;
            is_unclosed = by_text([false; markup.is_left_open], roots + 1);
            has_stray_text = has_table & by_text(data.text_counts.has_stray, documents);
            has_other_entity = by_text(markup.has_other_entity, documents);
            run.note('missing-tables', ~data.answered, names, 'total', numel(names));
            run.note('other-entities', twinbench.kit.html_tables.either_side(has_other_entity, run), names);
            run.note('unclosed-tables', twinbench.kit.html_tables.either_side(is_unclosed, run), names);
            run.note('outside-cells', twinbench.kit.html_tables.either_side(has_stray_text, run), names);
            note_no_table(data, ~has_table, run);
            note_several_tables(data, run);
            if reads_text
                note_no_text(data, run);
            end
        end

        function note_padding(data, values, values_of, run)
            %NOTE_PADDING Give the mean of VALUES that trimming would bring, if cells are mostly padded.
            %   Real tables have the odd padded cell, and scoring all those again would double the time.
            [counts, noise] = deal(data.text_counts, twinbench.kit.items.noise());
            is_padded = any(by_text(2 * counts.padded > counts.filled, data.as_markdown), 2);
            pairs = twinbench.core.groups.where(is_padded & values < 1 - noise);
            if isempty(pairs)
                return
            end
            part = data;
            part.names = data.names(pairs);
            part.markup = twinbench.kit.html_cells.trimmed(data.markup);
            part.as_html = data.as_html(pairs, :);
            part.as_markdown = data.as_markdown(pairs, :);
            part.as_xml = data.as_xml(pairs, :);
            gain = values_of(part, run.aside()) - values(pairs);
            % The noise makes both languages round a tie the same way.
            average = (sum(values) + sum(gain)) / numel(values) + noise;
            run.note('padded-cells', abs(gain) > noise, part.names, 'mean', sprintf('%.4f', average));
        end

        function warn_of(notes, protocol)
            %WARN_OF Warn a caller who scores pairs, and sees no report, of what decides their scores.

            % The other notes and quirks come with most imperfect pairs, or say what a score of 0 says.
            warned = {'set-aside', 'several-tables', 'other-form', 'escaped-html', 'no-true-table', ...
                      'odd-spans', 'padded-cells', 'no-text', 'no-true-text', 'other-entities', ...
                      'dropped-cdata', 'no-boxes'};
            if strcmp(protocol, 'published')
                warned = [warned, {'bare-table-zero', 'markdown-not-read', 'th-not-a-cell', ...
                                   'many-inline-tags', 'tables-stacked', 'read-as-xml', ...
                                   'popular-characters', 'cells-outside-rows'}];
            end
            for k = 1:numel(notes)
                if any(strcmp(notes(k).code, warned))
                    warning('twinbench:html:note', '%s', notes(k).message);
                end
            end
        end

    end
end

function note_no_table(data, lacks_table, run)
    run.note('no-table', lacks_table(:, 2) & data.answered, data.names);
    if ~run.is_check
        run.note('no-true-table', lacks_table(:, 1), data.names);
    end
    documents = sort(reshape(data.as_html(lacks_table & [~run.is_check, true]), [], 1));
    texts = data.texts(documents, 1);
    has_escape = ~cellfun('isempty', strfind(texts, '&lt;table')); %#ok<STRCL1>
    escaped = documents(has_escape & mod(documents, 2) == 0) / 2;
    run.note('escaped-html', numel(escaped), data.names(escaped));
    forms = cellfun(@form_of, texts, 'UniformOutput', false);
    known = find(~cellfun('isempty', forms));
    if ~isempty(known)
        run.note('other-form', numel(known), 'first', text_name(data, documents(known(1))), ...
                 'form', forms{known(1)});
    end
end

function form = form_of(text)
    % Name the form of a text that looks like a table, but not one in HTML or Markdown.
    form = '';
    if isempty(text)
        return
    end
    forms = {'OTSL', '<(?:fcel|ecel|ched)>'
             'LaTeX', '\\begin\{(?:tabular|longtable|array)'
             'HTML with no table tag', '<t[rdh][\s>]'
             'JSON', '^\s*+(?:```\w*+\s*+)?[\[{]\s*+[\[{"]'};
    % The patterns are ASCII, so the search can do without the other characters.
    text = char(min(max(double(text), 1), 127));
    k = find(~cellfun('isempty', regexp(text, forms(:, 2), 'once')), 1);
    if ~isempty(k)
        form = forms{k, 1};
        return
    end
    lines = regexp(regexprep(text, '"[^"]*+"', 'quoted'), '[^\n]++', 'match');
    lines = lines(cellfun('isempty', regexp(lines, '^[ \t\r]++$|^```|[.!?:]\s*+$', 'once')));
    separators = {'tab-separated text', char(9); 'Markdown with no rule line', '|'; 'CSV', ','; 'CSV', ';'};
    for k = 1:size(separators, 1) * (numel(lines) > 1)
        counts = cellfun('length', strfind(lines, separators{k, 2}));
        if counts(1) > 0 && all(counts == counts(1))
            form = separators{k, 1};
            return
        end
    end
end

function note_several_tables(data, run)
    % A check counts the truth's too: no prediction could get a sound score against those.
    markup = data.markup;
    outer = markup.outermost(markup.named('table'));
    counts = twinbench.core.groups.sum_by(markup.document(outer), 1, numel(markup.is_page));
    counts = counts(1:numel(data.texts), 1);
    has_bar = ~cellfun('isempty', strfind(data.texts, '|')); %#ok<STRCL1>
    counts(has_bar) = counts(has_bar) + ...
        cellfun(@twinbench.formats.markdown.count_pipe_tables, data.texts(has_bar));
    run.note('several-tables', counts > 1, @(k) text_name(data, k), 'tables', sum(counts(counts > 1)));
end

function note_no_text(data, run)
    [counts, documents] = deal(data.text_counts, data.as_markdown);
    has_text = by_text(counts.filled, documents) > 0;
    is_blank = by_text(counts.cells, documents) > 0 & ~has_text;
    run.note('no-text', is_blank(:, 2) & (has_text(:, 1) | ~run.has_labels()), data.names);
    run.note('no-true-text', is_blank(:, 1) & has_text(:, 2) & ~run.is_check, data.names);
end

function name = text_name(data, document)
    sides = {'prediction', 'truth'};
    name = ['the ', sides{mod(document, 2) + 1}, ' for ', data.names{ceil(document / 2)}];
end

function values = by_text(column, places)
    values = twinbench.kit.table_pairs.by_pair(column, places);
end
