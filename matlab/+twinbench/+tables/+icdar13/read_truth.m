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
    source = twinbench.tables.icdar13.open_source(gt, task, ['-', task, '.xml'], 'The truth');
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
        truth.pages = twinbench.tables.icdar13.read_pages(truth.documents, folders);
        page_counts = cellfun('length', truth.pages(truth.document, 1));
        twinbench.tables.icdar13.within_pages(truth.tables, page_counts, run);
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
    documents = documents(twinbench.tables.icdar13.in_split(documents, options.split), 1);
    if isempty(documents)
        error('twinbench:icdar13:documents', ...
              'None of the documents is in the %s split. Check the option split.', options.split);
    end
end
