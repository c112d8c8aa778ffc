classdef html_tables
    %HTML_TABLES Pair each true table in HTML with its prediction, and prepare the pairs for a comparison.
    %   Arrays over tables have a row for each pair, with the truth in column 1 and the prediction in 2.

    methods (Static)

        function truth = read_truth(gt, for_grids, run)
            %READ_TRUTH Read the true tables' texts. FOR_GRIDS, a table may be a list of cells.
            split = run.options.split;
            truth = twinbench.formats.html_texts.read_texts(gt, 'ground truth', split, for_grids, run);
            if isempty(truth.names)
                error('twinbench:html:empty', '%s has no tables. %s', truth.source, truth.why_empty);
            end
        end

        function data = read_pairs(pred, for_grids, run)
            %READ_PAIRS Pair the texts by name and parse them.
            %   FOR_GRIDS, a table may be a list of cells, and a text is also read as XML, as the published
            %   GriTS does. Without labels, each true text is empty.
            %
            %   DATA has names, answered, texts (pair after pair; these are the first documents), one
            %   markup for both sides, its text_counts, and the cells that came listed. For each
            %   text, as_html is its document, as_markdown the same or that of the HTML which its Markdown
            %   stands for, and as_xml the same or that of the HTML which an XML parser sees in it.
            [truth, split] = deal(run.truth(), run.options.split);
            given = twinbench.formats.html_texts.read_texts(pred, 'prediction', split, for_grids, run);
            if ~isempty(split) && ~isempty(truth) && ...
                    ~any(twinbench.formats.html_texts.is_json_lines({given.source, truth.source}))
                error('twinbench:html:split', ...
                      'The option split chooses among JSON Lines, but neither input is a .jsonl file.');
            end
            if isempty(truth)
                truth = given;
                truth.html(:) = {''};
                truth.cells(:) = {[]};
            end
            answer = answers(given, truth, run);
            if ~any(answer)
                error('twinbench:html:noMatch', '%s answers no table. %s', given.source, why(given, truth));
            end
            html = [{[]}; given.html];
            html = html(answer + 1, 1);
            data.names = truth.names;
            data.answered = cellfun('isclass', html, 'char');
            html(~data.answered) = {''};
            data.texts = reshape([truth.html, html]', [], 1);

            data.as_html = reshape(1:numel(data.texts), 2, [])';
            [data.as_markdown, documents] = ...
                rewritten(data.texts, @twinbench.formats.markdown.from_markdown, {'|', '```'}, data.texts);
            data.as_xml = data.as_html;
            if for_grids
                signs = twinbench.formats.html_as_xml.signs();
                [data.as_xml, documents] = ...
                    rewritten(data.texts, @twinbench.formats.html_as_xml.as_xml_is_read, signs, documents);
            end
            data.markup = twinbench.formats.html.parse(documents, run.options.backend);
            data.text_counts = twinbench.kit.html_cells.count_texts(data.markup);
            cells = [{[]}; given.cells];
            lists = reshape([truth.cells, cells(answer + 1, 1)]', [], 1);
            data.listed = twinbench.kit.html_cells.listed_cells(data.markup, lists);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The names, and each true table's text, tags and spans.
            roots = twinbench.kit.html_tables.first_tables(data.markup, data.as_markdown(:, 1));
            parts = [{data.names}, twinbench.kit.html_tables.table_parts(data.markup, roots)];
        end

        function parts = table_parts(markup, roots)
            %TABLE_PARTS The text, tags and spans of these elements, for a fingerprint.
            sizes = markup.sizes(roots);
            [~, elements] = twinbench.core.groups.expand(roots, sizes);
            % The markup's names are in order already.
            [used, ~, place] = unique(markup.name(elements));
            tokens = markup.tokens;
            tokens(markup.open(elements)) = -1;
            tokens(markup.close(elements)) = -2;
            found = roots(roots > 0);
            opens = markup.open(found);
            [~, inside] = twinbench.core.groups.expand(opens, markup.close(found) - opens);
            parts = {sizes, markup.names(used), place - 1, markup.spans(elements, :), tokens(inside)};
        end

        function documents = chosen_documents(data, run)
            %CHOSEN_DOCUMENTS The documents to score: the texts as they are, or with their Markdown read.
            is_markdown = twinbench.kit.html_tables.either_side(data.as_html ~= data.as_markdown, run);
            run.note('markdown-not-read', is_markdown, data.names);
            documents = data.as_markdown;
            if run.has('markdown-not-read')
                documents = data.as_html;
            end
        end

        function roots = first_tables(markup, documents)
            %FIRST_TABLES The first table element anywhere in each of the DOCUMENTS, or 0.
            roots = markup.first(markup.named('table'), documents);
        end

        function in_pair = either_side(marked, run)
            %EITHER_SIDE Mark the pairs that have a marked table. A check looks at the prediction alone.
            in_pair = marked(:, 2) | (marked(:, 1) & ~run.is_check);
        end

        function marked = set_aside_past(data, limits, run)
            %SET_ASIDE_PAST Mark the predictions that take their pair past a limit, and set them aside.
            %   Where a perfect prediction would be past it too, the truth is at fault, which is an error.
            marked = false(size(data.names));
            for k = 1:size(limits, 1)
                [name, most, amounts] = limits{k, :};
                is_past = amounts(:, 2) > most & ~marked;
                if any(is_past)
                    passed = sprintf('%s, which is %d', name, most);
                    report_past(data, is_past, amounts(:, 1) > most, passed, run);
                    marked = marked | is_past;
                end
            end
        end

    end
end

function report_past(data, is_past, is_truths, passed, run)
    template = 'The %s for %s is too large to compare: it is past the limit %s. %s';
    remedy = 'Leave it out of the ground truth, or split it.';
    run.refuse('limit:table', is_past & is_truths, ...
               @(k) sprintf(template, 'truth', data.names{k}, passed, remedy));
    remedy = 'Look for a huge span, or for output that repeats itself.';
    run.set_aside('limit:table', is_past & ~is_truths, ...
                  @(k) sprintf(template, 'prediction', data.names{k}, passed, remedy));
end

function answer = answers(given, truth, run)
    % Each true table's prediction, or 0. Two names that are left over also match if they stand for the
    % same file, and no other name of either side does. With a folder on either side, an image's ending
    % makes no difference.
    [~, answer] = ismember(truth.names, given.names);
    answer = answer(:);
    unknown = setdiff((1:numel(given.names))', answer);
    missing = twinbench.core.groups.where(answer == 0);
    if ~isempty(unknown) && ~isempty(missing)
        files = [truth.names(missing); given.names(unknown)];
        pages = [truth.pages(missing); given.pages(unknown)];
        has_page = cellfun('isclass', pages, 'char');
        files(has_page) = pages(has_page);
        if given.is_folder || truth.is_folder
            files = cellfun(@stem_of, files, 'UniformOutput', false);
        end
        [stems, ~, stem] = unique(files);
        [true_stem, given_stem] = deal(stem(1:numel(missing)), stem(numel(missing) + 1:end));
        is_sure = twinbench.core.groups.sum_by(true_stem, 1, numel(stems)) == 1 & ...
            twinbench.core.groups.sum_by(given_stem, 1, numel(stems)) == 1;
        partner = twinbench.core.groups.sum_by(given_stem, unknown, numel(stems)) .* is_sure;
        answer(missing) = partner(true_stem);
        unknown = setdiff(unknown, answer);
    end
    run.note('unknown-tables', numel(unknown), given.names(unknown));
end

function stem = stem_of(name)
    stem = name;
    dot = find(name == '.', 1, 'last');
    if ~isempty(dot) && any(strcmpi(name(dot + 1:end), {'png', 'jpg', 'jpeg', 'tif', 'tiff', 'bmp', 'pdf'}))
        stem = name(1:dot - 1);
    end
end

function text = why(given, truth)
    % Say why a prediction answers nothing.
    text = given.why_empty;
    if ~isempty(given.names)
        wanted = 'name';
        if any(cellfun('isclass', truth.pages, 'char'))
            wanted = 'table_id, since a page can have several';
        end
        text = sprintf('It starts with %s, and the truth with %s.', given.names{1}, truth.names{1});
        text = [text, ' Name each prediction by its true table''s ', wanted, '.'];
    end
end

function [places, documents] = rewritten(texts, rewrite, signs, documents)
    % Each text's document. What REWRITE makes of it, if anything, joins DOCUMENTS. A call for each text
    % is slow in Octave, so only those that hold one of the SIGNS are tried.
    is_tried = false(size(texts));
    for k = 1:numel(signs)
        is_tried = is_tried | ~cellfun('isempty', strfind(texts, signs{k})); %#ok<STRCL1>
    end
    html = cell(size(texts));
    html(is_tried) = cellfun(rewrite, texts(is_tried), 'UniformOutput', false);
    is_new = ~cellfun('isempty', html);
    places = 1:numel(texts);
    places(is_new) = numel(documents) + (1:nnz(is_new));
    places = reshape(places, 2, [])';
    documents = [documents; html(is_new)];
end
