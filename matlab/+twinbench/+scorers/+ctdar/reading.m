classdef reading
    %READING Read the ground truth's pages, and the result that answers each.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read a folder, or pages in memory. Track A reads no cells.
            %   TRUTH has the names of the pages, in the byte order of their file names, and their layout.
            with_cells = reads_cells(run);
            if ischar(gt)
                [pages, paths] = true_files(gt, run);
                [pages, order] = in_order(pages);
                paths = paths(order);
                content_of = @(k) twinbench.formats.xml.read_xml_bytes(paths{k}, run);
                layout = twinbench.scorers.ctdar.documents.read_documents(paths, content_of, with_cells, ...
                                                                          run, false);
            else
                [pages, tables] = twinbench.scorers.ctdar.memory.page_names(gt);
                if isempty(pages)
                    error('twinbench:ctdar:noTruth', 'The ground truth has no page.');
                end
                [pages, order] = in_order(pages);
                layout = twinbench.scorers.ctdar.memory.read_memory(tables(order), pages, with_cells, run);
            end
            note_emptiness(layout, 'ground truth', with_cells, run);
            truth = struct('pages', {pages}, 'layout', twinbench.scorers.ctdar.layout.measured(layout));
        end

        function data = read(pred, run)
            %READ Read the results that answer a true page, and open no other. Without labels, read all.
            %   DATA has pages, the layouts truth and pred, and pred_page: the true page of each predicted
            %   table. It marks the answered and the unreadable pages; one with no result is neither.
            with_cells = reads_cells(run);
            truth = run.truth();
            if ischar(pred)
                results = result_files(pred, run);
                truth = or_no_tables(truth, unique(before_dot(results.names)), run);
                [chosen, page] = choose(results, truth.pages, run);
                [layout, is_malformed] = read_files(results, chosen, truth.pages(page), with_cells, run);
            else
                [keys, tables] = twinbench.scorers.ctdar.memory.page_names(pred);
                [keys, order] = sort(keys);
                truth = or_no_tables(truth, keys, run);
                names = cellfun(@(key) [key, '.xml'], keys, 'UniformOutput', false);
                results = struct('label', 'The prediction', 'names', {names}, 'sources', {keys});
                [chosen, page] = choose(results, truth.pages, run);
                layout = twinbench.scorers.ctdar.memory.read_memory(tables(order(chosen)), keys(chosen), ...
                                                                    with_cells, run);
                is_malformed = false(size(page));
            end

            data = struct('pages', {truth.pages}, 'truth', truth.layout);
            data.pred = twinbench.scorers.ctdar.layout.measured(layout);
            data.pred_page = page(layout.table_page, 1);
            data.answered = ismember((1:numel(truth.pages))', page(~is_malformed));
            data.unreadable = ismember((1:numel(truth.pages))', page(is_malformed));
            note_emptiness(layout, 'prediction', with_cells, run);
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

function [pages, paths] = true_files(folder, run)
    [paths, names] = twinbench.formats.folders.list_files(folder, '.xml', 0);
    if isempty(paths)
        error('twinbench:ctdar:noTruth', ...
              '%s has no .xml file at its top level. Give one track''s folder of pages.', folder);
    end
    pages = twinbench.formats.folders.without_ending(names, '.xml');
    one_for_each(pages, paths, run);
    run.note('other-names', ~is_usual(names), names);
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

function results = result_files(pred, run)
    % Each result's file name and where it is, with the contents if they are in an archive.
    results.label = pred;
    if isfolder(pred)
        [results.sources, results.names] = twinbench.formats.folders.list_files(pred, '.xml', Inf);
        return
    end
    [members, kind] = twinbench.formats.archives.read_archive(pred, '.xml');
    run.note('other-archive', ~strcmp(kind, 'tar.gz'), 'kind', kind);
    run.note('archive-links', members.is_link, members.path);
    members = twinbench.core.groups.take(members, ~members.is_link);
    results.names = cellfun(@(path) path(find(['/', path] == '/', 1, 'last'):end), members.path, ...
                            'UniformOutput', false);
    results.sources = cellfun(@(path) [pred, ':', path], members.path, 'UniformOutput', false);
    results.contents = members.content;
end

function [chosen, page] = choose(results, pages, run)
    % The results to read and the page that each answers, in the order of the pages.
    names = results.names;
    given = twinbench.formats.folders.without_ending(names, '.xml');
    is_known = ismember(given, pages);
    given(~is_known) = before_dot(names(~is_known));
    page = twinbench.formats.records.line_up(given, pages, run, 'unknown-pages', names, ...
                                             @() no_match(results, pages));
    % The published tool sees only names that end in .xml, so those come before other spellings.
    usual = is_usual(names);
    chosen = find(page > 0 & (usual | ~ismember(page, page(usual))));
    chosen = chosen(one_for_each(given(chosen), results.sources(chosen), run));
    [page, order] = sort(page(chosen));
    chosen = chosen(order);
end

function message = no_match(results, pages)
    if isempty(results.names)
        message = [results.label, ' has no result. Give an .xml file for each page.'];
    else
        message = sprintf(['%s has no result for any page of the ground truth: its first is %s, and ', ...
                           'the first page is %s.xml. A result is named after its page, up to the ', ...
                           'first dot.'], results.label, results.names{1}, pages{1});
    end
end

function [layout, is_malformed] = read_files(results, chosen, pages, with_cells, run)
    names = results.names(chosen);
    sources = results.sources(chosen);
    run.note('other-names', ~is_usual(names) | cellfun(@(page) any(page == '.'), pages), names);
    if isfield(results, 'contents')
        content_of = @(k) results.contents{chosen(k)};
    else
        content_of = @(k) twinbench.formats.xml.read_xml_bytes(sources{k}, run);
    end
    [layout, faults] = twinbench.scorers.ctdar.documents.read_documents(sources, content_of, with_cells, ...
                                                                        run, true);
    is_malformed = ~cellfun('isempty', faults);
    if run.is_check
        run.refuse('xml:malformed', is_malformed, @(k) faults{k});
    else
        % The reason is left out, since each language's parser words it differently.
        run.note('unreadable-results', is_malformed, sources);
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
