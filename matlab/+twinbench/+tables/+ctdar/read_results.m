function results = read_results(pred, pages, with_cells, notes)
    %READ_RESULTS Read the results that answer one of PAGES; the others are not opened.
    %   RESULTS has their layout and, for each of its pages, the true page that it answers and
    %   whether it is unreadable.

    if ~ischar(pred)
        [keys, tables] = twinbench.tables.ctdar.page_names(pred);
        [keys, order] = sort(keys);
        names = cellfun(@(key) [key, '.xml'], keys, 'UniformOutput', false);
        [chosen, results.page] = choose(names, keys, pages, 'The prediction', notes);
        results.layout = twinbench.tables.ctdar.read_memory(keys(chosen), tables(order(chosen)), ...
                                                            with_cells);
        results.unreadable = false(size(chosen));
        return
    end

    [names, sources, contents] = result_files(pred, notes);
    [chosen, results.page] = choose(names, sources, pages, pred, notes);
    dotted = cellfun(@(page) any(page == '.'), pages(results.page));
    note_each(notes, 'other-names', 'name', names(chosen(dotted | ~is_usual(names(chosen)))));
    if isempty(contents)
        contents = cell(size(sources));
        contents(chosen) = cellfun(@twinbench.tables.internal.xml.read_file, sources(chosen), ...
                                   'UniformOutput', false);
    end
    tree = twinbench.tables.internal.XmlTree(sources(chosen), contents(chosen), true);
    results.layout = twinbench.tables.ctdar.read_documents(tree, with_cells, notes);
    results.unreadable = ~cellfun('isempty', tree.faults);
    % The reason is left out, since each language's parser words it differently.
    note_each(notes, 'unreadable-results', 'file', tree.sources(results.unreadable));
end

function [names, sources, contents] = result_files(pred, notes)
    % Each file's name and where it is, with the contents if they are in an archive.
    contents = {};
    if isfolder(pred)
        [sources, names] = twinbench.tables.internal.list_files(pred, '.xml', Inf);
        return
    end
    [members, kind] = twinbench.tables.internal.read_archive(pred, '.xml');
    notes.add('other-archive', ~strcmp(kind, 'tar.gz'), 'kind', kind);
    note_each(notes, 'archive-links', 'name', members.path(members.is_link));
    members = twinbench.internal.take(members, ~members.is_link);
    names = cellfun(@(path) path(find(['/', path] == '/', 1, 'last'):end), members.path, ...
                    'UniformOutput', false);
    sources = cellfun(@(path) [pred, ':', path], members.path, 'UniformOutput', false);
    contents = members.content;
end

function [chosen, answered] = choose(names, sources, pages, pred, notes)
    % The answered pages in order, and the file that answers each.
    answers = zeros(numel(names), 1);
    found = 'it has no .xml file';
    if ~isempty(names)
        found = ['its first is ', names{1}];
        [~, answers] = ismember(cellfun(@(name) name(1:find(name == '.', 1) - 1), names, ...
                                        'UniformOutput', false), pages);
        [~, whole] = ismember(cellfun(@(name) name(1:end - 4), names, 'UniformOutput', false), ...
                              pages);
        answers(whole > 0) = whole(whole > 0);
    end
    if ~any(answers)
        error('twinbench:ctdar:noMatch', ...
              ['%s has no result for any page of the ground truth: %s, and the first page is ', ...
               '%s.xml. A result is named after its page, up to the first dot.'], ...
              pred, found, pages{1});
    end
    note_each(notes, 'unknown-pages', 'name', names(answers == 0));
    usual = is_usual(names);
    chosen = find(answers > 0 & (usual | ~ismember(answers, answers(usual))));
    twinbench.tables.ctdar.check_one_file(pages(answers(chosen)), sources(chosen));
    [answered, order] = sort(answers(chosen));
    chosen = chosen(order);
end

function usual = is_usual(names)
    usual = cellfun(@(name) strcmp(name(end - 3:end), '.xml'), names);
end

function note_each(notes, code, detail, names)
    if ~isempty(names)
        notes.add(code, numel(names), detail, names{1});
    end
end
