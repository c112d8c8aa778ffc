function nlvd(data_root, root)
    %NLVD NLVD from annotations to scores. Coordinates are 1-based throughout.
    %   It detects and scores in the empty toolbox folder ROOT, on the annotations of DATA_ROOT.

    most_images = 50;  % Keeps the demo short on the real 5,000 test images.
    if isempty(data_root)
        fprintf('== NLVD on the synthetic sample ==\n');
        data_root = fullfile(twinbench.core.paths.shared_folder(), 'sample', 'nlvd');
    else
        fprintf('== NLVD on %s ==\n', data_root);
    end
    copy_annotations(data_root, root);

    fprintf('\n-- Read the annotations\n');
    dataset = nlvd_dataset('vg_v1', 'test', root);
    image_ids = dataset.image_ids_in_subset();
    content = dataset.annotation(image_ids(1));
    fprintf('%d test images. The first is %s:\n', numel(image_ids), content.image_path);
    for k = 1:min(3, numel(content.regions))
        region = content.regions(k);
        fprintf('  ''%s'' at x=%d, y=%d, %d wide, %d high\n', ...
                region.phrase, region.x, region.y, region.width, region.height);
    end
    for level = 0:2
        text_ids = dataset.test_text_ids(image_ids(1), level);
        examples = dataset.text_id_to_phrase(text_ids(1:min(2, end)));
        fprintf('  level %d asks it %d queries, such as: %s\n', ...
                level, numel(text_ids), strjoin([{}, examples'], ' | '));
    end

    fprintf('\n-- Write detections\n');
    image_ids = image_ids(1:min(most_images, end));
    for level = 0:1
        test = dataset.create_test('demo', level);
        for image_id = image_ids'
            text_ids = test.text_ids(image_id);
            boxes_and_scores = toy_detector(dataset.annotation(image_id), text_ids);
            test.set_results(image_id, text_ids, boxes_and_scores);
        end
        test.finish();
        fprintf('Level %d: wrote %d images.\n', level, numel(image_ids));
    end

    % A long run may be interrupted. This one stops after an image, and is then resumed.
    for images_in_run = [1, numel(image_ids) - 1]
        test = dataset.create_test('demo', 2, 'resume', true);
        remaining = test.remaining_image_ids();
        for k = 1:images_in_run
            found = toy_detector(dataset.annotation(remaining(k)), test.text_ids(remaining(k)));
            test.set_results(remaining(k), found);  % The short form needs no list of text ids.
        end
        test.finish();
    end
    fprintf('Level 2: wrote %d images in two runs.\n', numel(image_ids));

    fprintf('\n-- Score every level as the published toolbox does\n');
    nlvd_evaluation('demo', 'vg_v1', 'test', false, root);

    fprintf('\n-- Score one file at thresholds of your own\n');
    level_0 = fullfile(test.test_dir, 'level_0.txt');
    [~, accuracy] = eval_localization(level_0, 'test', 'demo', 'vg_v1', false, 0.5, [1, 3], root);
    gap = eval_detection(level_0, 0, false, 'test', 'demo', 'vg_v1', false, 0.6, root);
    fprintf('acc@0.5 within 3 boxes is %.4f and gAP@0.6 is %.4f.\n', accuracy(1, 2), gap(1));

    fprintf('\n-- Get a report to cite, under both protocols\n');
    annotations = fullfile(root, 'annotations', 'vg_v1');
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('nlvd', test.result_path, annotations, 'protocol', protocol{1});
        disp(report);
        fprintf('\n');
    end
    fprintf('Strict gAP@0.5 at level 2 is %.6f.\n', report.metrics('gAP@0.5'));
end

function boxes_and_scores = toy_detector(content, text_ids)
    % For each text id, up to three rows [y1, x1, y2, x2, score], best first.
    % Your model goes here. This one sees no pixels: it cheats by shifting the true regions sideways
    % and favouring those of the right phrase, with noise that is the same in Python.
    regions = content.regions;
    boxes_and_scores = cell(size(text_ids));
    if isempty(regions)
        return
    end
    x = [regions.x]';
    y = [regions.y]';
    width = [regions.width]';
    height = [regions.height]';
    phrase_id = [regions.phrase_id]';
    for k = 1:numel(text_ids)
        noise = mod(31 * content.image_id + 7919 * text_ids(k) + 577 * (0:numel(x) - 1)', 1009);
        left = x + floor(width .* mod(noise, 5) / 10);
        score = noise / 1009 + 0.7 * (phrase_id == text_ids(k));
        boxes = [y, left, y + height - 1, left + width - 1, score];
        [~, order] = sort(score, 'descend');
        boxes_and_scores{k} = boxes(order(1:min(3, end)), :);
    end
end

function copy_annotations(data_root, root)
    % Copy what the test subset needs, so that no result lands among the user's own. Reading the
    % originals first lets an error name the user's folder, not the copy.
    originals = nlvd_dataset('vg_v1', 'test', data_root);
    for level = 1:2
        originals.test_text_ids(originals.split_ids(1), level);
    end

    source = fullfile(originals.toolbox_path, 'annotations', 'vg_v1');
    prefixes = {'test_region_description.', 'subset_splits.', 'level1_im2p.', 'level2_im2p.'};
    if ~isfile(fullfile(source, 'test_region_description.json'))
        prefixes{end + 1} = 'region_description.json';
    end
    for name = twinbench.core.paths.list_folder(source)
        if startsWith(name{1}, prefixes)
            twinbench.formats.output.write_whole(fullfile(root, 'annotations', 'vg_v1', name{1}), ...
                                                 twinbench.formats.files.read_raw(fullfile(source, name{1})));
        end
    end
end
