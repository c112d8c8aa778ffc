function [data, options] = read(pred, gt, options, notes)
    %READ Choose the documents, and read their truth, results and glyphs.
    %   truth.documents  the sorted names of the documents to score
    %   truth.readings   the names of the files of truth.tables: each document's, then the b files
    %   truth.document   the document of each reading
    %   truth.pages      for reg, the pages of each document
    %   results          has a file for each document, which is empty unless it is answered

    task = options.task;
    options = settled(options, notes);
    truth = source(gt, task, ['-', task, '.xml'], 'The truth');
    results = source(pred, task, ['-', task, '-result.xml'], 'The prediction');
    known = truth.names(~has_twin(truth.names, 'b', 'a', truth.names), 1);
    if isempty(known)
        error('twinbench:icdar13:noTruth', ...
              ['%s has no NAME-%s.xml, in itself or a direct subfolder. Name the data set''s ', ...
               'folder.'], truth.label, task);
    end
    entry = twinbench.internal.catalog('icdar13');
    documents = select(known, entry.data.train, options);
    data.answered = ismember(documents, results.names);
    if ~any(data.answered)
        error('twinbench:icdar13:noMatch', ...
              ['%s has a result for none of the documents to score, such as %s-%s-result.xml. ', ...
               'Check the names, and the options task and split.'], ...
              results.label, documents{1}, task);
    end
    note_coverage(known, documents, results.names, entry.data.train, options, notes);

    [has_second, twins] = has_twin(documents, 'a', 'b', truth.names);
    data.truth.documents = documents;
    data.truth.readings = [documents; twins(has_second, 1)];
    data.truth.document = [(1:numel(documents))'; twinbench.internal.where(has_second)];
    data.truth.tables = truth.tables(data.truth.readings, notes);
    data.results = results.tables(documents, notes);
    on_zero = data.results.file(data.results.page == 0);
    if strcmp(task, 'reg')
        folders = {options.glyphs_dir, gt};
        folders = folders(cellfun(@ischar, folders));
        data.truth.pages = twinbench.tables.icdar13.read_pages(documents, folders);
        page_counts = cellfun('length', data.truth.pages);
        check_pages(data.truth.tables, page_counts(data.truth.document, 1));
        check_pages(data.results, page_counts);
    elseif ~isempty(on_zero)
        notes.add('page-zero', numel(on_zero), 'name', documents{on_zero(1)});
    end
end

function options = settled(options, notes)
    % The signature then holds nothing that had no effect, and no trace of how a list was ordered.
    options.documents = sort(options.documents);
    if strcmp(options.task, 'reg')
        notes.add('unused-option', options.ignore_chars ~= 0, 'name', 'ignore_chars');
        notes.add('unused-option', options.across_pages, 'name', 'across_pages');
        options.ignore_chars = 0;
        options.across_pages = false;
    end
end

function found = source(given, task, ending, role)
    % Truth or results by name. found.tables(NAMES, NOTES) has a file for each name.
    if ischar(given)
        files = twinbench.tables.icdar13.NamedFiles(given, ending);
        found = struct('names', {files.names}, 'label', given);
        found.tables = @(names, notes) from_files(files, names, task, notes);
    else
        [given_names, contents] = twinbench.tables.icdar13.by_name(given, task, role);
        found = struct('names', {sort(given_names)}, 'label', role);
        found.tables = @(names, ~) from_memory(given_names, contents, names, task, role);
    end
end

function tables = from_files(files, names, task, notes)
    paths = cellfun(@(name) files.path_of(name), names, 'UniformOutput', false);
    tables = twinbench.tables.icdar13.tables_in_files(paths, task, notes);
end

function tables = from_memory(given_names, contents, names, task, role)
    [~, place] = ismember(names, given_names);
    contents = [{[]}; contents];
    sources = strcat({[role, ' for ']}, names);
    tables = twinbench.tables.icdar13.tables_in_memory(contents(place + 1, 1), sources, task);
end

function [found, twins] = has_twin(names, letter, twin_letter, all_names)
    twins = cellfun(@(name) [name(1:end - 1), twin_letter], names, 'UniformOutput', false);
    found = cellfun(@(name) name(end) == letter, names) & ismember(twins, all_names);
end

function inside = in_split(names, train, split_name)
    inside = strcmp(split_name, 'all') | ismember(names, train) == strcmp(split_name, 'train');
end

function documents = select(known, train, options)
    documents = known;
    if ~isempty(options.documents)
        documents = options.documents(:);
    end
    unknown = setdiff(documents, known);
    if ~isempty(unknown)
        error('twinbench:icdar13:documents', ...
              ['The ground truth has no document %s. Its names are like %s; a document with ', ...
               'two readings goes by the one that ends in a.'], unknown{1}, known{1});
    end
    documents = documents(in_split(documents, train, options.split), 1);
    if isempty(documents)
        error('twinbench:icdar13:documents', ...
              'None of the documents is in the %s split. Check the option split.', options.split);
    end
end

function note_coverage(known, documents, given, train, options, notes)
    unknown = setdiff(given, known);
    if ~isempty(unknown)
        notes.add('unknown-results', numel(unknown), 'name', unknown{1});
    end
    missing = setdiff(documents, given);
    if ~isempty(missing)
        notes.add('missing-file', numel(missing), 'total', numel(documents), 'name', missing{1});
    end
    if strcmp(options.split, 'all') && isempty(options.documents)
        answered = ismember(known, given);
        for name = {'train', 'test'}
            inside = in_split(known, train, name{1});
            if all(inside(answered)) && ~all(inside)
                notes.add('split-suggested', nnz(answered), 'split', name{1});
            end
        end
    end
end

function check_pages(tables, page_counts)
    last = page_counts(tables.file, 1);
    bad = find(tables.page < 1 | tables.page > last, 1);
    if ~isempty(bad)
        error('twinbench:icdar13:page', ...
              '%s: region %d is on page %d, but the document''s pages run from 1 to %d.', ...
              tables.sources{tables.file(bad)}, tables.number(bad), tables.page(bad), last(bad));
    end
end
