classdef reading
    %READING Read the ground truth's pages, and the result that answers each.

    methods (Static)

        function truth = read_truth(gt, options, run)
            %READ_TRUTH Read a folder, or pages in memory; pass on what this function has returned.
            %   TRUTH has the names of the pages, in the byte order of their file names, and their layout.

            with_cells = twinbench.scorers.ctdar.reading.reads_cells(options);
            if isscalar(gt) && all(isfield(gt, {'pages', 'layout'}))
                truth = gt;
                return
            elseif ischar(gt)
                [pages, paths] = page_files(gt, run);
                [pages, order] = in_order(pages);
                tree = twinbench.formats.XmlTree(paths(order), run);
                layout = twinbench.scorers.ctdar.documents.read_documents(tree, with_cells, run);
            else
                [pages, tables] = twinbench.scorers.ctdar.memory.page_names(gt);
                if isempty(pages)
                    error('twinbench:ctdar:noTruth', 'The ground truth has no page.');
                end
                [pages, order] = in_order(pages);
                layout = twinbench.scorers.ctdar.memory.read_memory(pages, tables(order), with_cells, run);
            end
            truth = struct('pages', {pages}, 'layout', twinbench.scorers.ctdar.layout.measured(layout));
        end

        function [data, options] = read(pred, gt, options, run)
            %READ Read the ground truth, then the results for its pages. Track A reads no cells.

            with_cells = twinbench.scorers.ctdar.reading.reads_cells(options);
            truth = twinbench.scorers.ctdar.reading.read_truth(gt, options, run);
            results = twinbench.scorers.ctdar.reading.read_results(pred, truth.pages, with_cells, run);
            % The reason is left out, since each language's parser words it differently.
            note_each(run, 'unreadable-results', 'file', ...
                      results.layout.sources(results.unreadable));
            twinbench.scorers.ctdar.reading.note_emptiness(truth.layout, 'ground truth', with_cells, run);
            twinbench.scorers.ctdar.reading.note_emptiness(results.layout, 'prediction', with_cells, run);
            twinbench.scorers.ctdar.mixups.note_mixups(results, truth, run);
            data = struct('pages', {truth.pages}, 'truth', truth.layout, 'results', results);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The pages and their tables and cells, with outlines in hundredths of a pixel.

            truth = data.truth;
            parts = {data.pages, truth.table_page - 1, truth.tables.count, 100 * truth.tables.points, ...
                     truth.cell_table - 1, truth.spans, truth.cells.count, 100 * truth.cells.points};
        end

        function results = read_results(pred, pages, with_cells, run)
            %READ_RESULTS Read the results that answer one of PAGES, or all if that is []; open no other.
            %   RESULTS has their layout and, for each of its pages, the true page that it answers and
            %   whether it is unreadable. Its faults say what is wrong with those that are.

            if ischar(pred)
                [tree, results.page] = read_files(pred, pages, run);
                layout = twinbench.scorers.ctdar.documents.read_documents(tree, with_cells, run);
                faults = tree.faults;
            else
                [keys, tables] = twinbench.scorers.ctdar.memory.page_names(pred);
                [keys, order] = sort(keys);
                if isempty(pages)
                    pages = keys;
                end
                names = cellfun(@(key) [key, '.xml'], keys, 'UniformOutput', false);
                [chosen, results.page] = choose(names, keys, pages, 'The prediction', run);
                layout = twinbench.scorers.ctdar.memory.read_memory(keys(chosen), tables(order(chosen)), ...
                                                                    with_cells, run);
                faults = cell(size(chosen));
            end
            results.layout = twinbench.scorers.ctdar.layout.measured(layout);
            results.unreadable = ~cellfun('isempty', faults);
            results.faults = faults(results.unreadable);
        end

        function with_cells = reads_cells(options)
            %READS_CELLS Tell whether the track, which must be given, has cells.

            if isempty(options.track)
                error('twinbench:ctdar:track', ...
                      'Give the option track: A (find the tables), B1 or B2 (their structure).');
            end
            with_cells = ~strcmp(options.track, 'A');
        end

        function note_emptiness(layout, side, with_cells, run)
            %NOTE_EMPTINESS Note a side that has no table, or no cell where the track needs them.

            has_tables = ~isempty(layout.table_page);
            run.note('no-tables', ~has_tables, 'side', side);
            run.note('no-cells', with_cells && has_tables && isempty(layout.spans), 'side', side);
        end

    end
end

function [pages, paths] = page_files(gt, run)
    [paths, names] = twinbench.formats.folders.list_files(gt, '.xml', 0);
    if isempty(paths)
        error('twinbench:ctdar:noTruth', ...
              '%s has no .xml file at its top level. Give one track''s folder of pages.', gt);
    end
    pages = twinbench.formats.folders.without_ending(names, '.xml');
    check_one_file(pages, paths, run);
    usual = cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names);
    note_each(run, 'other-names', 'name', names(~usual));
end

function [pages, order] = in_order(pages)
    % The order must not depend on how the ending is spelt.
    [~, order] = sort(cellfun(@(name) [name, '.xml'], pages, 'UniformOutput', false));
    pages = pages(order);
end

function [tree, answered] = read_files(pred, pages, run)
    [names, sources, contents] = result_files(pred, run);
    if isempty(pages)
        pages = unique(before_dot(names));
    end
    [chosen, answered] = choose(names, sources, pages, pred, run);
    dotted = cellfun(@(page) any(page == '.'), pages(answered));
    note_each(run, 'other-names', 'name', ...
              names(chosen(dotted | ~is_usual(names(chosen)))));
    if isempty(contents)
        tree = twinbench.formats.XmlTree(sources(chosen), run, run);
    else
        tree = twinbench.formats.XmlTree(sources(chosen), contents(chosen), run);
    end
end

function [names, sources, contents] = result_files(pred, run)
    % Each file's name and where it is, with the contents if they are in an archive.
    contents = {};
    if isfolder(pred)
        [sources, names] = twinbench.formats.folders.list_files(pred, '.xml', Inf);
        return
    end
    [members, kind] = twinbench.formats.archives.read_archive(pred, '.xml');
    run.note('other-archive', ~strcmp(kind, 'tar.gz'), 'kind', kind);
    note_each(run, 'archive-links', 'name', members.path(members.is_link));
    members = twinbench.core.groups.take(members, ~members.is_link);
    names = cellfun(@(path) path(find(['/', path] == '/', 1, 'last'):end), members.path, ...
                    'UniformOutput', false);
    sources = cellfun(@(path) [pred, ':', path], members.path, 'UniformOutput', false);
    contents = members.content;
end

function [chosen, answered] = choose(names, sources, pages, pred, run)
    % The answered pages in order, and the file that answers each.
    if isempty(names)
        error('twinbench:ctdar:noMatch', '%s has no result. Give an .xml file for each page.', ...
              pred);
    end
    [~, answers] = ismember(before_dot(names), pages);
    [~, whole] = ismember(twinbench.formats.folders.without_ending(names, '.xml'), pages);
    answers(whole > 0) = whole(whole > 0);
    note_each(run, 'unknown-pages', 'name', names(answers == 0));
    if ~any(answers)
        error('twinbench:ctdar:noMatch', ...
              ['%s has no result for any page of the ground truth: its first is %s, and the ', ...
               'first page is %s.xml. A result is named after its page, up to the first dot.'], ...
              pred, names{1}, pages{1});
    end
    usual = is_usual(names);
    chosen = find(answers > 0 & (usual | ~ismember(answers, answers(usual))));
    chosen = chosen(check_one_file(pages(answers(chosen)), ...
                                   sources(chosen), run));
    [answered, order] = sort(answers(chosen));
    chosen = chosen(order);
end

function stems = before_dot(names)
    stems = cellfun(@(name) name(1:find(name == '.', 1) - 1), names, 'UniformOutput', false);
end

function usual = is_usual(names)
    usual = cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names);
end

function is_first = check_one_file(pages, sources, run)
    % Refuse each further file for a page, and mark the first ones.

    [~, ~, page] = unique(pages);
    is_first = twinbench.core.groups.is_first(page);
    further = find(~is_first);
    message_of = @(k) sprintf('%s and %s are both for page %s. Keep one.', ...
                              sources{find(page == page(k), 1)}, sources{k}, pages{k});
    run.refuse_each(numel(further), 'twinbench:ctdar:twoFiles', @(k) message_of(further(k)));
end

function note_each(run, code, detail, names)
    % Count NAMES, a cell, in a note whose DETAIL is the first of them.

    if ~isempty(names)
        run.note(code, numel(names), detail, names{1});
    end
end
