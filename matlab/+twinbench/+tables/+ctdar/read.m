function [data, options] = read(pred, gt, options, run)
    %READ Read the ground truth, then the results for its pages. Track A reads no cells.

    with_cells = twinbench.tables.ctdar.reads_cells(options);
    truth = twinbench.tables.ctdar.read_truth(gt, options, run);
    results = twinbench.tables.ctdar.read_results(pred, truth.pages, with_cells, run);
    % The reason is left out, since each language's parser words it differently.
    twinbench.tables.ctdar.note_each(run, 'unreadable-results', 'file', ...
                                     results.layout.sources(results.unreadable));
    twinbench.tables.ctdar.note_emptiness(truth.layout, 'ground truth', with_cells, run);
    twinbench.tables.ctdar.note_emptiness(results.layout, 'prediction', with_cells, run);
    twinbench.tables.ctdar.note_mixups(results, truth, run);
    data = struct('pages', {truth.pages}, 'truth', truth.layout, 'results', results);
end
