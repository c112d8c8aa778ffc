function [data, options] = read(pred, gt, options, notes)
    %READ Read the ground truth, then the results for its pages. Track A reads no cells.

    if isempty(options.track)
        error('twinbench:ctdar:track', ...
              'Give the option track: A (find the tables), B1 or B2 (their structure).');
    end
    with_cells = ~strcmp(options.track, 'A');
    [data.pages, data.truth] = twinbench.tables.ctdar.read_truth(gt, with_cells, notes);
    data.results = twinbench.tables.ctdar.read_results(pred, data.pages, with_cells, notes);
    for side = {'ground truth', 'prediction'; data.truth, data.results.layout}
        has_tables = ~isempty(side{2}.table_page);
        notes.add('no-tables', ~has_tables, 'side', side{1});
        notes.add('no-cells', with_cells && has_tables && isempty(side{2}.spans), 'side', side{1});
    end
end
