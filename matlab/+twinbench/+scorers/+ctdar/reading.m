classdef reading
    %READING Read the ground truth's pages, and the result that answers each.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read a folder, or pages in memory. Track A reads no cells.
            %   TRUTH has the names of the pages, in the byte order of their file names, and their layout.
            with_cells = reads_cells(run);
            if ischar(gt)
                [pages, files] = true_files(gt, run);
                [pages, order] = in_order(pages);
                paths = files.sources(order);
                content_of = @(k) twinbench.formats.listings.read_listed(files, order(k), run);
                layout = twinbench.scorers.ctdar.documents.read_documents(paths, content_of, with_cells, ...
                                                                          run, false);
            else
                [pages, tables] = twinbench.scorers.ctdar.memory.page_names(gt);
                if isempty(pages)
                    error('twinbench:ctdar:noTruth', ...
                          'The ground truth has no page. Give the tables of at least one.');
                end
                [pages, order] = in_order(pages);
                layout = twinbench.scorers.ctdar.memory.read_memory(tables(order), pages, with_cells, run);
            end
            note_emptiness(layout, 'ground truth', with_cells, run);
            layout = twinbench.scorers.ctdar.layout.without_tangles(layout, run);
            truth = struct('pages', {pages}, 'layout', layout);
        end

        function data = read(pred, run)
            %READ Read the results that answer a true page, and open no other. Without labels, read all.
            %   DATA has pages, the layouts truth and pred, and pred_page: the true page of each predicted
            %   table. It marks the answered and the unreadable pages; one with no result is neither. It
            %   also marks as malformed those unreadable pages that the published tool also gets past.
            with_cells = reads_cells(run);
            truth = run.truth();
            if ischar(pred)
                results = twinbench.formats.listings.list_results(pred, '.xml', Inf, run);
                run.note('other-archive', ~any(strcmp(results.kind, {'folder', 'tar.gz'})), ...
                         'kind', results.kind);
                truth = or_no_tables(truth, unique(before_dot(results.names)), run);
                [chosen, page] = choose(results, pred, truth.pages, run);
                [layout, unreadable, malformed] = read_files(results, chosen, truth.pages(page), ...
                                                             with_cells, run);
            else
                [keys, tables] = twinbench.scorers.ctdar.memory.page_names(pred);
                [keys, order] = sort(keys);
                truth = or_no_tables(truth, keys, run);
                names = cellfun(@(key) [key, '.xml'], keys, 'UniformOutput', false);
                results = struct('names', {names}, 'sources', {keys});
                [chosen, page] = choose(results, 'The prediction', truth.pages, run);
                [layout, unreadable] = twinbench.scorers.ctdar.memory.read_memory(tables(order(chosen)), ...
                                                                                  keys(chosen), ...
                                                                                  with_cells, run);
                malformed = false(size(page));
            end
            note_emptiness(layout, 'prediction', with_cells, run);
            [layout, is_tangled] = twinbench.scorers.ctdar.layout.without_tangles(layout, run);
            unreadable = unreadable | is_tangled;

            data = struct('pages', {truth.pages}, 'truth', truth.layout, 'pred', layout);
            data.pred_page = page(layout.table_page, 1);
            data.answered = ismember((1:numel(truth.pages))', page(~unreadable));
            data.unreadable = ismember((1:numel(truth.pages))', page(unreadable));
            data.malformed = ismember((1:numel(truth.pages))', page(malformed));
            twinbench.scorers.ctdar.mixups.note_mixups(data.pred, data.pred_page, data.truth, run);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The pages and their tables and cells, with outlines in hundredths of a pixel.

            truth = data.truth;
            parts = {data.pages, truth.table_page - 1, truth.tables.count, 100 * truth.tables.points, ...
                     truth.cell_table - 1, truth.spans, truth.cells.count, 100 * truth.cells.points};
        end

    end
end

function with_cells = reads_cells(run)
    if isempty(run.options.track)
        error('twinbench:ctdar:track', ...
              'Give the option track: A (find the tables), B1 or B2 (their structure).');
    end
    with_cells = ~strcmp(run.options.track, 'A');
end

function [pages, files] = true_files(folder, run)
    files = twinbench.formats.listings.list_folder(folder, '.xml', 0);
    if isempty(files.names)
        error('twinbench:ctdar:noTruth', ...
              '%s has no .xml file at its top level. Give one track''s folder of pages.', folder);
    end
    pages = twinbench.formats.folders.without_ending(files.names, '.xml');
    one_for_each(pages, files.sources, run);
    run.note('other-names', ~is_usual(files.names), files.names);
end

function [pages, order] = in_order(pages)
    % The order must not depend on how the ending is spelt.
    [~, order] = sort(cellfun(@(name) [name, '.xml'], pages, 'UniformOutput', false));
    pages = pages(order);
end

function truth = or_no_tables(truth, pages, run)
    % Without labels, the pages are those of the results.
    if isempty(truth)
        layout = twinbench.scorers.ctdar.memory.read_memory({}, {}, false, run);
        truth = struct('pages', {pages}, 'layout', twinbench.scorers.ctdar.layout.measured(layout));
    end
end

function [chosen, page] = choose(results, label, pages, run)
    % The results to read and the page that each answers, in the order of the pages.
    names = results.names;
    given = twinbench.formats.folders.without_ending(names, '.xml');
    is_known = ismember(given, pages);
    given(~is_known) = before_dot(names(~is_known));
    page = twinbench.formats.records.line_up(given, pages, run, 'unknown-pages', names, ...
                                             @() no_match(names, label, pages));
    % The published tool sees only names that end in .xml, so those come before other spellings.
    usual = is_usual(names);
    is_hidden = page > 0 & ~usual & ismember(page, page(usual));
    run.note('hidden-files', is_hidden, results.sources);
    chosen = find(page > 0 & ~is_hidden);
    chosen = chosen(one_for_each(given(chosen), results.sources(chosen), run));
    [page, order] = sort(page(chosen));
    chosen = chosen(order);
end

function message = no_match(names, label, pages)
    if isempty(names)
        message = [label, ' has no result. Give an .xml file for each page.'];
    else
        message = sprintf(['%s has no result for any page of the ground truth: its first is %s, and ', ...
                           'the first page is %s.xml. A result is named after its page, up to the ', ...
                           'first dot.'], label, names{1}, pages{1});
    end
end

function [layout, unreadable, malformed] = read_files(results, chosen, pages, with_cells, run)
    % The layout, and marks on the unreadable files and on those of them that are malformed.
    names = results.names(chosen);
    sources = results.sources(chosen);
    run.note('other-names', ~is_usual(names) | cellfun(@(page) any(page == '.'), pages), names);
    content_of = @(k) twinbench.formats.listings.read_listed(results, chosen(k), run);
    [layout, faults] = twinbench.scorers.ctdar.documents.read_documents(sources, content_of, with_cells, ...
                                                                        run, true);
    unreadable = ~cellfun('isempty', faults);
    malformed = unreadable;
    malformed(unreadable) = cellfun(@(fault) strcmp(fault.identifier, 'twinbench:xml:malformed'), ...
                                    faults(unreadable));
    if run.is_check
        run.refuse('xml:malformed', malformed, @(k) faults{k}.message);
    else
        % The reason is left out, since each language's parser words it differently.
        run.note('unreadable-results', malformed, sources);
    end
end

function marked = one_for_each(pages, sources, run)
    % Refuse each further file for a page, and mark the first ones.
    [~, ~, page] = unique(pages);
    marked = twinbench.core.groups.is_first(page);
    run.refuse('ctdar:twoFiles', ~marked, ...
               @(k) sprintf('%s and %s are both for page %s. Keep one.', ...
                            sources{find(page == page(k), 1)}, sources{k}, pages{k}));
end

function stems = before_dot(names)
    stems = cellfun(@(name) name(1:find(name == '.', 1) - 1), names, 'UniformOutput', false);
end

function usual = is_usual(names)
    usual = cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names);
end

function note_emptiness(layout, side, with_cells, run)
    has_tables = ~isempty(layout.table_page);
    run.note('no-tables', ~has_tables, 'side', side);
    run.note('no-cells', with_cells && has_tables && isempty(layout.spans), 'side', side);
end
