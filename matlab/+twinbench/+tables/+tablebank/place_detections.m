function detections = place_detections(found, truth, run)
    %PLACE_DETECTIONS The columns page, box and score of the detections on pages of TRUTH.

    twinbench.tables.tablebank.pages_of(found.named, truth, found.source);
    [~, page] = ismember(found.image_id, truth.image_id);
    run.note('unknown-images', nnz(page == 0), 'image', found.image_id(find(page == 0, 1)));
    detections = struct('page', page(:), 'box', found.box, 'score', found.score);
    detections = twinbench.core.groups.take(detections, page(:) > 0);

    on_page = @(pages) twinbench.core.groups.sum_by(pages, 1, numel(truth.image_id));
    [pairs, fullest] = max(on_page(detections.page) .* on_page(truth.page));
    most = twinbench.core.catalog.limit('pairs_on_page', 'tablebank');
    if pairs > most
        error('twinbench:limit:pairs', ...
              ['%s: the detections of image %d, times its tables, are over %d, which is the ', ...
               'limit.'], found.source, truth.image_id(fullest), most);
    end
end
