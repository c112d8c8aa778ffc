function [answered, total] = check(pred, gt, options, run)
    %CHECK How many documents have a result, and how many there are to score.

    task = options.task;
    if ~isempty(gt)
        [data, options] = twinbench.tables.icdar13.read(pred, gt, options, run);
        % Measuring finds the regions off their page, and the spans past the limit.
        if strcmp(task, 'reg')
            twinbench.tables.icdar13.measure_regions(data, {}, run);
        else
            twinbench.tables.icdar13.measure_relations(data, options);
        end
        [answered, total] = twinbench.tables.icdar13.coverage(data);
        return
    end

    source = twinbench.tables.icdar13.open_source(pred, task, ['-', task, '-result.xml'], ...
                                                  'The prediction');
    if isempty(source.names)
        error('twinbench:icdar13:noMatch', ...
              '%s has no NAME-%s-result.xml. Check the option task.', source.label, task);
    end
    results = source.tables(source.names, run);
    twinbench.tables.icdar13.note_mixups(results, source.names, [], task, run);
    if strcmp(task, 'reg')
        twinbench.tables.icdar13.within_pages(results, inf(size(source.names)), run);
    else
        twinbench.kit.spans.expand_spans(results.cell_table, results.cell_span, ...
                                         @(k) results.sources{results.file(k)});
    end
    answered = numel(source.names);
    total = [];
end
