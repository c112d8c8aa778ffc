classdef reading
    %READING Choose the documents to score, and read their ground truth and their results.

    methods (Static)

        function truth = read_truth(gt, options, run)
            %READ_TRUTH All that belongs to the truth. If GT is that already, it is returned as it is.
            %   known      the sorted names of all the documents
            %   documents  those to score
            %   readings   the names of the files of truth.tables: each document's, then the b files
            %   document   the document of each reading
            %   pages      for reg, the pages of each document

            if isstruct(gt) && isscalar(gt) && isfield(gt, 'readings')
                truth = gt;
                return
            end
            task = options.task;
            source = twinbench.scorers.icdar13.reading.open_source(gt, task, ['-', task, '.xml'], 'The truth');
            truth.known = source.names(~has_twin(source.names, 'b', 'a', source.names), 1);
            if isempty(truth.known)
                error('twinbench:icdar13:noTruth', ...
                      ['%s has no NAME-%s.xml, in itself or a direct subfolder. Name the data set''s ', ...
                       'folder.'], source.label, task);
            end
            truth.documents = select(truth.known, options);
            [has_second, twins] = has_twin(truth.documents, 'a', 'b', source.names);
            truth.readings = [truth.documents; twins(has_second, 1)];
            truth.document = [(1:numel(truth.documents))'; twinbench.core.groups.where(has_second)];
            truth.tables = source.tables(truth.readings, run);
            if strcmp(task, 'reg')
                folders = {options.glyphs_dir, gt};
                folders = folders(cellfun(@ischar, folders));
                truth.pages = twinbench.scorers.icdar13.glyphs.read_pages(truth.documents, folders);
                page_counts = cellfun('length', truth.pages(truth.document, 1));
                twinbench.scorers.icdar13.regions.within_pages(truth.tables, page_counts, run);
            end
        end

        function [data, options] = read(pred, gt, options, run)
            %READ The truth, and the results for its documents. See also READ_TRUTH.
            %   data.results has a file for each document, which is empty unless it is data.answered.

            task = options.task;
            options = settled(options, run);
            data.truth = twinbench.scorers.icdar13.reading.read_truth(gt, options, run.for_truth());
            documents = data.truth.documents;
            source = twinbench.scorers.icdar13.reading.open_source(pred, task, ['-', task, '-result.xml'], ...
                                                          'The prediction');
            data.answered = ismember(documents, source.names);
            if ~any(data.answered)
                error('twinbench:icdar13:noMatch', ...
                      ['%s has a result for none of the documents to score, such as %s-%s-result.xml. ', ...
                       'Check the names, and the options task and split.'], ...
                      source.label, documents{1}, task);
            end
            note_coverage(data.truth.known, documents, source.names, options, run);

            data.results = source.tables(documents, run);
            twinbench.scorers.icdar13.mixups.note_mixups(data.results, documents, data.truth, task, run);
            if strcmp(task, 'reg')
                page_counts = cellfun('length', data.truth.pages);
                data.results = twinbench.scorers.icdar13.regions.within_pages(data.results, page_counts, run);
            end
        end

        function parts = fingerprint(data)
            %FINGERPRINT The readings and their tables: boxes in hundredths of a point, or cells.
            %   Glyphs are left out, so it does not matter where they came from.

            tables = data.truth.tables;
            text = twinbench.scorers.icdar13.relations.without_blanks(tables.cell_text);
            is_end = text == newline;
            is_empty_line = is_end & [true, is_end(1:end - 1)];
            cells = [tables.cell_table - 1, tables.cell_span];
            parts = {data.truth.readings, [tables.file - 1, tables.page], tables.box * 100, ...
                     cells(~is_empty_line(is_end), :), twinbench.core.interpreter.to_utf8(text(~is_empty_line))};
        end

        function found = open_source(given, task, ending, role)
            %OPEN_SOURCE Truth or results by name, in a folder or in memory.
            %   found.names are sorted, and found.label is for messages. found.tables(NAMES, RUN) has a
            %   file for each name; one that this source lacks has no tables.

            if ischar(given)
                files = twinbench.scorers.icdar13.NamedFiles(given, ending);
                found = struct('names', {files.names}, 'label', given);
                found.tables = @(names, run) from_files(files, names, ending, task, run);
            else
                [given_names, contents] = twinbench.scorers.icdar13.memory.document_names(given, task, role);
                found = struct('names', {sort(given_names)}, 'label', role);
                found.tables = @(names, run) from_memory(given_names, contents, names, task, role, run);
            end
        end

    end
end

function [found, twins] = has_twin(names, letter, twin_letter, all_names)
    twins = cellfun(@(name) [name(1:end - 1), twin_letter], names, 'UniformOutput', false);
    found = cellfun(@(name) name(end) == letter, names) & ismember(twins, all_names);
end

function documents = select(known, options)
    documents = known;
    if ~isempty(options.documents)
        documents = unique(options.documents(:));
    end
    unknown = setdiff(documents, known);
    if ~isempty(unknown)
        error('twinbench:icdar13:documents', ...
              ['The ground truth has no document %s. Its names are like %s; a document with ', ...
               'two readings goes by the one that ends in a.'], unknown{1}, known{1});
    end
    documents = documents(in_split(documents, options.split), 1);
    if isempty(documents)
        error('twinbench:icdar13:documents', ...
              'None of the documents is in the %s split. Check the option split.', options.split);
    end
end

function options = settled(options, run)
    % The signature then holds nothing that had no effect, and no trace of how a list was ordered.
    options.documents = sort(options.documents);
    if strcmp(options.task, 'reg')
        run.note('unused-option', options.ignore_chars ~= 0, 'name', 'ignore_chars');
        run.note('unused-option', options.across_pages, 'name', 'across_pages');
        options.ignore_chars = 0;
        options.across_pages = false;
    end
end

function note_coverage(known, documents, given, options, run)
    unknown = setdiff(given, known);
    if ~isempty(unknown)
        run.note('unknown-results', numel(unknown), 'name', unknown{1});
    end
    missing = setdiff(documents, given);
    if ~isempty(missing)
        run.note('missing-file', numel(missing), 'total', numel(documents), 'name', missing{1});
    end
    if strcmp(options.split, 'all') && isempty(options.documents)
        answered = ismember(known, given);
        for name = {'train', 'test'}
            inside = in_split(known, name{1});
            if all(inside(answered)) && ~all(inside)
                run.note('split-suggested', nnz(answered), 'split', name{1});
            end
        end
    end
end

function tables = from_files(files, names, ending, task, run)
    paths = repmat({''}, size(names));
    for k = 1:numel(names)
        try
            paths{k} = files.path_of(names{k});
        catch failure
            run.refuse_error(failure);
        end
        if ~isempty(paths{k}) && isempty(strfind(paths{k}, [names{k}, ending]))
            run.note('name-case', 1, 'name', twinbench.formats.files.file_name(paths{k}));
        end
    end
    tables = twinbench.scorers.icdar13.documents.read_documents(paths, task, run);
end

function tables = from_memory(given_names, contents, names, task, role, run)
    [~, place] = ismember(names, given_names);
    contents = [{[]}; contents];
    sources = strcat({[role, ' for ']}, names);
    tables = twinbench.scorers.icdar13.memory.read_memory(contents(place + 1, 1), sources, task, ...
                                                       run);
end

function inside = in_split(names, split_name)
    % Mark the names that belong to all, train or test.

    persistent train
    if isempty(train)
        entry = twinbench.core.catalog.entry('icdar13');
        train = entry.data.train;
    end
    inside = strcmp(split_name, 'all') | ismember(names, train) == strcmp(split_name, 'train');
end
