function [data, options] = read(pred, gt, options, run)
    %READ The truth, and the results for its documents. See also READ_TRUTH.
    %   data.results has a file for each document, which is empty unless it is data.answered.

    task = options.task;
    options = settled(options, run);
    data.truth = twinbench.tables.icdar13.read_truth(gt, options, run.for_truth());
    documents = data.truth.documents;
    source = twinbench.tables.icdar13.open_source(pred, task, ['-', task, '-result.xml'], ...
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
    twinbench.tables.icdar13.note_mixups(data.results, documents, data.truth, task, run);
    if strcmp(task, 'reg')
        page_counts = cellfun('length', data.truth.pages);
        data.results = twinbench.tables.icdar13.within_pages(data.results, page_counts, run);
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
            inside = twinbench.tables.icdar13.in_split(known, name{1});
            if all(inside(answered)) && ~all(inside)
                run.note('split-suggested', nnz(answered), 'split', name{1});
            end
        end
    end
end
