classdef html_tables
    %HTML_TABLES Each true table with its prediction.

    methods (Static)

        function truth = read_truth(gt, options, run)
            %READ_TRUTH The true tables' texts, which READ accepts as its ground truth.

            truth = gt;
            if ~(isstruct(gt) && isfield(gt, 'is_folder'))
                truth = twinbench.formats.html_texts.read_texts(gt, 'ground truth', options.split, run);
            end
            if isempty(truth.names)
                error('twinbench:html:empty', '%s has no tables. Check the path, and the option split.', ...
                      truth.source);
            end
        end

        function [pairs, options] = read(pred, gt, options, run)
            %READ Pair the texts by name and parse them. In a check, GT may be [].

            has_truth = ~(isnumeric(gt) && isempty(gt));
            if has_truth
                truth = twinbench.kit.html_tables.read_truth(gt, options, run.for_truth());
            end
            given = twinbench.formats.html_texts.read_texts(pred, 'prediction', options.split, run);
            if has_truth && ~isempty(options.split) && ...
                    ~any(endsWith(lower({given.source, truth.source}), {'.jsonl', '.jsonl.gz'}))
                error('twinbench:html:split', ...
                      'The option split chooses among JSON Lines, but neither input is a .jsonl file.');
            end
            example = [given.names; {'nothing'}];
            example = example{1};
            if has_truth
                example = [example, ', and the truth with ', truth.names{1}];
            else
                truth = given;
                truth.html(:) = {''};
            end
            answer = answers(given, truth, run);
            if ~any(answer)
                error('twinbench:html:noMatch', '%s answers no table. It starts with %s.', ...
                      given.source, example);
            end
            html = [{''}; given.html];
            texts = [truth.html, html(answer + 1)]';
            pairs = twinbench.tables.internal.html.Pairs(truth.names, texts, answer > 0);

            markup = pairs.markup;
            roots = markup.first(markup.named('table'));
            lacks_table = roots(pairs.as_markdown)' == 0;
            is_escaped = ~cellfun('isempty', strfind(texts(2, :), '&lt;table'))'; %#ok<STRCL1>
            pairs.note(run, 'missing-tables', ~pairs.answered);
            pairs.note(run, 'no-table', lacks_table(:, 2) & pairs.answered);
            pairs.note(run, 'escaped-html', lacks_table(:, 2) & is_escaped);
            pairs.note(run, 'no-true-table', lacks_table(:, 1) & has_truth & ~run.notes.collects_faults);
            pairs.note_sides(run, 'other-entities', markup.has_other_entity(pairs.as_markdown));
        end

        function parts = fingerprint(pairs)
            %FINGERPRINT The names, and each true table's text, tags and spans.

            markup = pairs.markup;
            roots = markup.first(markup.named('table'));
            roots = roots(pairs.as_markdown(1, :));
            sizes = markup.sizes(roots);
            [~, elements] = twinbench.core.groups.expand(roots, sizes);
            % The markup's names are in order already.
            [used, ~, place] = unique(markup.name(elements));
            tokens = markup.tokens;
            tokens(markup.open(elements)) = -1;
            tokens(markup.close(elements)) = -2;
            found = roots(roots > 0);
            [~, inside] = twinbench.core.groups.expand(markup.open(found), ...
                                                       markup.close(found) - markup.open(found));
            parts = {pairs.names, sizes, markup.names(used), place - 1, markup.spans(elements, :), ...
                     tokens(inside)};
        end

        function [answered, total] = coverage(pairs)
            %COVERAGE How many true tables have a prediction, and their total.

            answered = nnz(pairs.answered);
            total = numel(pairs.names);
        end

        function blocks = blocks_of(counts)
            %BLOCKS_OF The kernels' blocks for items that lie table after table, with these COUNTS.

            blocks = reshape([twinbench.core.groups.starts_of(counts), counts(:)]', 4, [])';
        end

        function parts = batches(weights)
            %BATCHES Cut the pairs into runs whose matrices take little memory, as a cell row of indices.

            slice_values = 2^20;
            slice = floor((twinbench.core.groups.starts_of(weights) - 1) / slice_values);
            counts = diff([find(twinbench.core.groups.opens_run(slice)); numel(weights) + 1]);
            parts = mat2cell((1:numel(weights))', counts, 1)';
        end

    end
end

function answer = answers(given, truth, run)
    % Each true table's prediction, or 0. A folder's names need not have the image's extension.
    [~, answer] = ismember(truth.names, given.names);
    answer = answer(:);
    unknown = setdiff((1:numel(given.names))', answer);
    waiting = twinbench.core.groups.where(answer == 0);
    if (given.is_folder || truth.is_folder) && ~isempty(unknown) && ~isempty(waiting)
        names = [truth.names(waiting); given.names(unknown)];
        [stems, ~, stem] = unique(cellfun(@stem_of, names, 'UniformOutput', false));
        [true_stem, given_stem] = deal(stem(1:numel(waiting)), stem(numel(waiting) + 1:end));
        is_sure = twinbench.core.groups.sum_by(true_stem, 1, numel(stems)) == 1 & ...
            twinbench.core.groups.sum_by(given_stem, 1, numel(stems)) == 1;
        partner = twinbench.core.groups.sum_by(given_stem, unknown, numel(stems)) .* is_sure;
        answer(waiting) = partner(true_stem);
        unknown = setdiff(unknown, answer);
    end
    if ~isempty(unknown)
        run.note('unknown-tables', numel(unknown), 'name', given.names{unknown(1)});
    end
end

function stem = stem_of(name)
    stem = name;
    dot = find(name == '.', 1, 'last');
    if any(strcmpi(name(dot + 1:end), {'png', 'jpg', 'jpeg', 'tif', 'tiff', 'bmp', 'pdf'}))
        stem = name(1:dot - 1);
    end
end
