classdef html_tables
    %HTML_TABLES Pair each true table in HTML with its prediction, and prepare the pairs for a comparison.
    %   Arrays over tables have a row for each pair, with the truth in column 1 and the prediction in 2.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read the true tables' texts.
            truth = twinbench.formats.html_texts.read_texts(gt, 'ground truth', run.options.split, run);
            if isempty(truth.names)
                error('twinbench:html:empty', '%s has no tables. Check the path, and the option split.', ...
                      truth.source);
            end
        end

        function data = read_pairs(pred, run)
            %READ_PAIRS Pair the texts by name and parse them. Without labels, each true text is empty.
            %   DATA has names, answered, one markup for both sides, as_html (the document of each text)
            %   and as_markdown (the same, or that of the HTML which its Markdown stands for).
            truth = run.truth();
            given = twinbench.formats.html_texts.read_texts(pred, 'prediction', run.options.split, run);
            if ~isempty(run.options.split) && ~isempty(truth) && ...
                    ~any(twinbench.formats.html_texts.is_json_lines({given.source, truth.source}))
                error('twinbench:html:split', ...
                      'The option split chooses among JSON Lines, but neither input is a .jsonl file.');
            end
            example = [given.names; {'nothing'}];
            example = example{1};
            if isempty(truth)
                truth = given;
                truth.html(:) = {''};
            else
                example = [example, ', and the truth with ', truth.names{1}];
            end
            answer = answers(given, truth, run);
            if ~any(answer)
                error('twinbench:html:noMatch', '%s answers no table. It starts with %s.', ...
                      given.source, example);
            end
            html = [{''}; given.html];
            texts = [truth.html, html(answer + 1)];
            data = parsed(truth.names, answer > 0, texts);
            note_reading(data, texts(:, 2), run);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The names, and each true table's text, tags and spans.
            markup = data.markup;
            roots = twinbench.kit.html_tables.first_tables(markup, data.as_markdown(:, 1));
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
            parts = {data.names, sizes, markup.names(used), place - 1, markup.spans(elements, :), ...
                     tokens(inside)};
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

        function refuse_past(data, amounts, name, most, run)
            %REFUSE_PAST Refuse the pairs whose amount is past MOST, the value of the limit NAME.
            template = 'Table %s is too large to compare: it is past the limit %s, which is %d.';
            run.refuse('limit:table', amounts > most, @(k) sprintf(template, data.names{k}, name, most));
        end

        function refuse_large(data, cells, characters, run)
            %REFUSE_LARGE Refuse the pairs with too many cells or too much text, given each table's amounts.
            least_characters = 1000;
            most = twinbench.core.catalog.limit('cell_pairs');
            twinbench.kit.html_tables.refuse_past(data, prod(cells, 2), 'cell_pairs', most, run);
            products = prod(max(characters, least_characters), 2);
            most = twinbench.core.catalog.limit('character_pairs');
            twinbench.kit.html_tables.refuse_past(data, products, 'character_pairs', most, run);
        end

        function blocks = blocks_of(counts)
            %BLOCKS_OF The kernels' blocks for items that lie table after table, with these COUNTS.
            %   COUNTS has a row for each pair, or is a column with one for each table.
            counts = reshape(counts', [], 1);
            blocks = reshape([twinbench.core.groups.starts_of(counts), counts]', 4, [])';
        end

        function batches = pair_batches(sizes)
            %PAIR_BATCHES Cut the pairs into runs whose matrices, of these SIZES, take little memory.
            batch_values = 2^20;
            batches = twinbench.core.groups.batches(sizes, batch_values);
        end

    end
end

function answer = answers(given, truth, run)
    % Each true table's prediction, or 0. With a folder on either side, two names that are left over
    % also match if they are the same without an image's ending, and no other name of either side is.
    [~, answer] = ismember(truth.names, given.names);
    answer = answer(:);
    unknown = setdiff((1:numel(given.names))', answer);
    missing = twinbench.core.groups.where(answer == 0);
    if (given.is_folder || truth.is_folder) && ~isempty(unknown) && ~isempty(missing)
        names = [truth.names(missing); given.names(unknown)];
        [stems, ~, stem] = unique(cellfun(@stem_of, names, 'UniformOutput', false));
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
    if any(strcmpi(name(dot + 1:end), {'png', 'jpg', 'jpeg', 'tif', 'tiff', 'bmp', 'pdf'}))
        stem = name(1:dot - 1);
    end
end

function data = parsed(names, answered, texts)
    % Parse the texts, pair after pair, and then the HTML of those that are Markdown.
    texts = reshape(texts', [], 1);
    html = cellfun(@twinbench.formats.markdown.from_markdown, texts, 'UniformOutput', false);
    is_markdown = ~cellfun('isempty', html);
    [as_html, as_markdown] = deal(1:numel(texts));
    as_markdown(is_markdown) = numel(texts) + (1:nnz(is_markdown));
    data = struct('names', {names}, 'answered', answered, ...
                  'as_html', reshape(as_html, 2, [])', 'as_markdown', reshape(as_markdown, 2, [])');
    data.markup = twinbench.formats.html.parse([texts; html(is_markdown)]);
end

function note_reading(data, pred_texts, run)
    [names, markup] = deal(data.names, data.markup);
    lacks_table = twinbench.kit.html_tables.first_tables(markup, data.as_markdown) == 0;
    is_escaped = ~cellfun('isempty', strfind(pred_texts, '&lt;table')); %#ok<STRCL1>
    has_other_entity = reshape(markup.has_other_entity(data.as_markdown), [], 2);
    run.note('missing-tables', ~data.answered, names, 'total', numel(names));
    run.note('no-table', lacks_table(:, 2) & data.answered, names);
    run.note('escaped-html', lacks_table(:, 2) & is_escaped, names);
    if ~run.is_check
        run.note('no-true-table', lacks_table(:, 1), names);
    end
    run.note('other-entities', twinbench.kit.html_tables.either_side(has_other_entity, run), names);
end
