function drawing = draw(items, document, options)
    %DRAW A document's worst page of regions, or the grids of its worst pair of tables.

    mine = twinbench.core.groups.take(items.tables, items.tables.document == document);
    mine.wrong = mine.gt + mine.detected - 2 * mine.correct;
    drawing = struct('layers', [], 'caption', '', 'picture', '', 'size', []);
    if strcmp(options.task, 'reg')
        drawing = draw_page(drawing, items, document, mine);
    else
        drawing = draw_grids(drawing, items, document, mine, options);
    end
end

function drawing = draw_page(drawing, items, document, mine)
    pages = items.data.truth.pages{document};
    [~, number] = max(twinbench.core.groups.sum_by(mine.page, mine.wrong, numel(pages)));
    page = pages(number);
    drawing.size = [page.width, page.height];
    if mod(page.rotate, 180) > 0
        drawing.size = fliplr(drawing.size);
    end
    top = drawing.size(2);
    glyphs = struct('role', 'context', 'kind', 'points', 'points', [page.x(:), top - page.y(:)], ...
                    'shape', ones(numel(page.x), 1));
    truth = regions('truth', items.data.truth.tables, items.reading(document), number, top);
    found = regions('prediction', items.data.results, document, number, top);
    drawing.layers = [glyphs, truth, found];
    drawing.caption = sprintf('Page %d has the most wrong characters.', number);
end

function layer = regions(role, tables, file, page, top)
    boxes = tables.box(tables.file == file & tables.page == page & ~isnan(tables.box(:, 1)), :);
    layer = twinbench.kit.drawings.box_layer(role, boxes .* [1, -1, 1, -1] + [0, top, 0, top]);
end

function drawing = draw_grids(drawing, items, document, mine, options)
    numbers = [0, 0];
    if ~isempty(mine.wrong)
        [~, worst] = max(mine.wrong);
        numbers = [mine.truth(worst), mine.result(worst)];
    end
    left = cell_boxes(items.data.truth.tables, items.reading(document), numbers(1), options);
    right = cell_boxes(items.data.results, document, numbers(2), options);
    right(:, [1, 3]) = right(:, [1, 3]) + max([left(:, 3); 0]);
    drawing.layers = [twinbench.kit.drawings.box_layer('truth', left), ...
                      twinbench.kit.drawings.box_layer('prediction', right)];
    drawing.caption = sprintf('Left: %s. Right: %s.', called('true table', numbers(1)), ...
                              called('result', numbers(2)));
end

function text = called(kind, number)
    text = ['no ', kind];
    if number > 0
        text = sprintf('%s %d', kind, number);
    end
end

function boxes = cell_boxes(tables, file, number, options)
    % A box for each cell with text. Only the order of rows and columns is kept.
    cell_size = [40, 20];
    is_chosen = tables.file == file & tables.number == number;
    cells = twinbench.core.groups.where(is_chosen(tables.cell_table));
    texts = twinbench.tables.icdar13.normal_texts(tables.cell_text(cells, 1), options.ignore_chars);
    spans = tables.cell_span(cells(~cellfun('isempty', texts)), :);
    spans = spans(all(spans(:, 3:4) >= spans(:, 1:2), 2), :);
    boxes = zeros(size(spans));
    for k = 1:2
        edges = spans(:, [3 - k, 5 - k]) + [0, 1];
        [~, ~, ranks] = unique(edges(:));
        boxes(:, [k, k + 2]) = cell_size(k) * reshape(ranks, [], 2);
    end
end
