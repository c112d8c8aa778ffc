function coco(~, folder)
    %COCO COCO's AP for a table detector. A model's boxes are (x1, y1, x2, y2) in pixels from 0.
    %   It writes VOC labels in the empty FOLDER, and scores a toy detector.

    pages = 0:5;
    fprintf('== COCO''s AP on synthetic pages ==\n');
    write_labels(folder, pages);

    fprintf('\n-- Score a detector page by page, as in a validation loop\n');
    evaluator = twinbench.Evaluator('coco', folder);
    for page = pages
        answer = toy_detector(page);
        answer.image_id = sprintf('page%d', page);
        evaluator.update(answer);
    end
    published = evaluator.compute();
    disp(published);

    fprintf('\n-- Under strict, the first true box of a VOC folder can be found too\n');
    strict = evaluator.compute('strict');
    fprintf('AP goes from %.6f to %.6f.\n', published.metrics('ap'), strict.metrics('ap'));
end

function answer = toy_detector(page)
    % Your model goes here; this one grows less sure and less exact with each page.
    answer.boxes = [true_box(page); 20, 500, 200, 560] + [0, 0, 15 * page, 0];
    answer.scores = [0.9 - page / 10, 0.55 - page / 100];
    answer.labels = {'table', 'table'};
end

function box = true_box(page)
    box = [40, 60 + 10 * page, 360, 300];
end

function write_labels(folder, pages)
    % Write a file for each page, as PubTables-1M has them.
    if ~isfolder(folder)
        mkdir(folder);
    end
    corners = '<xmin>%d</xmin><ymin>%d</ymin><xmax>%d</xmax><ymax>%d</ymax>';
    form = ['<annotation><object><name>table</name><bndbox>', corners, '</bndbox></object></annotation>'];
    for page = pages
        file = fopen(fullfile(folder, sprintf('page%d.xml', page)), 'w');
        fprintf(file, form, true_box(page));
        fclose(file);
    end
end
