function tablebank(~, folder)
    %TABLEBANK Table detection from a model to scores. Boxes are (x1, y1, x2, y2) in pixels from 0.
    %   It draws pages in the empty FOLDER, detects their tables and scores.

    fprintf('== TableBank on synthetic pages ==\n');
    if ~isfolder(folder)
        mkdir(folder);
    end
    gt = draw_pages(folder);

    fprintf('\n-- Run a model; its detections are saved as they come\n');
    saved = fullfile(folder, 'detections.json');
    report = twinbench.evaluate('tablebank', saved, gt, 'model', @toy_detector, ...
                                'images_dir', folder, 'line_correction', false);
    disp(report);

    fprintf('\n-- Move one box onto the ruled lines of its page\n');
    box = twinbench.tables.correct_boxes([35, 55, 365, 185], fullfile(folder, 'page1.png'), ...
                                         'protocol', 'strict');
    fprintf('[35, 55, 365, 185] becomes [%g, %g, %g, %g].\n', box);

    fprintf('\n-- Score the saved detections with line correction, under strict\n');
    corrected = twinbench.evaluate('tablebank', saved, gt, 'images_dir', folder, ...
                                   'protocol', 'strict');
    disp(corrected);
    fprintf('\nLine correction takes the mean IoU from %.6f to %.6f.\n', ...
            report.metrics('mean_iou'), corrected.metrics('mean_iou'));
end

function [boxes, scores] = toy_detector(pixels)
    % Your model goes here; this one loosely frames all ink. Boxes count from 0, hence the - 1.
    [y, x] = find(pixels(:, :, 1) < 128);
    boxes = [min(x) - 5, min(y) - 5, max(x) + 5, max(y) + 5] - 1;
    scores = 0.95;
end

function gt = draw_pages(folder)
    % Write a page with a ruled grid for each table, and return their COCO ground truth.
    tables = [40, 60, 360, 180; 60, 200, 300, 440; 100, 100, 340, 220];
    for k = 1:size(tables, 1)
        box = tables(k, :);
        page = repmat(uint8(250), 500, 400);
        page(1 + (box(2):40:box(4)), 1 + (box(1):box(3))) = 20;
        page(1 + (box(2):box(4)), 1 + (box(1):80:box(3))) = 20;
        name = sprintf('page%d.png', k);
        % Some Octaves warn that they keep only 8 bits, which is all that a page has.
        before = warning('off', 'Octave:GraphicsMagick-Quantum-Depth');
        imwrite(page, fullfile(folder, name));
        warning(before);
        gt.images(k) = struct('id', k, 'file_name', name);
        gt.annotations(k) = struct('image_id', k, 'bbox', [box(1:2), box(3:4) - box(1:2)]);
    end
end
