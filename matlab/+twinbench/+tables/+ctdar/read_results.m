function results = read_results(pred, pages, with_cells, run)
    %READ_RESULTS Read the results that answer one of PAGES, or all if that is []; open no other.
    %   RESULTS has their layout and, for each of its pages, the true page that it answers and
    %   whether it is unreadable. Its faults say what is wrong with those that are.

    if ischar(pred)
        [tree, results.page] = read_files(pred, pages, run);
        layout = twinbench.tables.ctdar.read_documents(tree, with_cells, run);
        faults = tree.faults;
    else
        [keys, tables] = twinbench.tables.ctdar.page_names(pred);
        [keys, order] = sort(keys);
        if isempty(pages)
            pages = keys;
        end
        names = cellfun(@(key) [key, '.xml'], keys, 'UniformOutput', false);
        [chosen, results.page] = choose(names, keys, pages, 'The prediction', run);
        layout = twinbench.tables.ctdar.read_memory(keys(chosen), tables(order(chosen)), ...
                                                    with_cells, run);
        faults = cell(size(chosen));
    end
    results.layout = twinbench.tables.ctdar.measured(layout);
    results.unreadable = ~cellfun('isempty', faults);
    results.faults = faults(results.unreadable);
end

function [tree, answered] = read_files(pred, pages, run)
    [names, sources, contents] = result_files(pred, run);
    if isempty(pages)
        pages = unique(before_dot(names));
    end
    [chosen, answered] = choose(names, sources, pages, pred, run);
    dotted = cellfun(@(page) any(page == '.'), pages(answered));
    twinbench.tables.ctdar.note_each(run, 'other-names', 'name', ...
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
    twinbench.tables.ctdar.note_each(run, 'archive-links', 'name', members.path(members.is_link));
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
    twinbench.tables.ctdar.note_each(run, 'unknown-pages', 'name', names(answers == 0));
    if ~any(answers)
        error('twinbench:ctdar:noMatch', ...
              ['%s has no result for any page of the ground truth: its first is %s, and the ', ...
               'first page is %s.xml. A result is named after its page, up to the first dot.'], ...
              pred, names{1}, pages{1});
    end
    usual = is_usual(names);
    chosen = find(answers > 0 & (usual | ~ismember(answers, answers(usual))));
    chosen = chosen(twinbench.tables.ctdar.check_one_file(pages(answers(chosen)), ...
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
