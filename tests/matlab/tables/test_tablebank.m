function tests = test_tablebank()
    tests = localfunctions();
end

function test_a_failed_run_keeps_its_pages_and_is_resumed()
    [folder, remover] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'found.json');
    testing.assert_error(@() with_model(path, @fails_on_grey_ink), 'model:failed');
    testing.assert_equal(numel(twinbench.formats.json.read_json(path)), 1);

    report = with_model(path, @(page) deal([], []));
    testing.assert_close(report.metrics('recall'), 1 / 3, 1e-12);
    % The empty page is remembered, so the model that fails on it is not asked again.
    report = with_model(path, @fails_on_grey_ink);
    testing.assert_equal(report.notes(strcmp({report.notes.code}, 'resumed-pages')).count, 2);
end

function test_a_file_that_cannot_be_resumed_is_left_alone()
    [folder, remover] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'found.json');
    testing.write_file(path, 'my notes');
    testing.assert_error(@() with_model(path, @fails_on_grey_ink), 'twinbench:file:json');
    testing.assert_equal(fileread(path), 'my notes');
end

function test_a_bad_answer_is_set_aside()
    [folder, remover] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'found.json');
    report = with_model(path, @(page) deal([1, 2, 3], 1));
    testing.assert_equal(report.notes(strcmp({report.notes.code}, 'set-aside')).count, 2);
end

function test_a_run_that_could_not_be_scored_does_not_start()
    [folder, remover] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'found.json');
    pages = testing.fixture('tablebank', 'drawn-pages');
    start = @() twinbench.evaluate('tablebank', path, fullfile(pages, 'gt.json'), ...
                                   'model', @fails_on_grey_ink, 'images_dir', pages);
    testing.assert_error(start, 'twinbench:tablebank:hough');
    testing.assert_equal(isfile(path), false);
end

function test_an_evaluator_refuses_a_batch_of_single_detections()
    gt = fullfile(testing.fixture('tablebank', 'drawn-pages'), 'gt.json');
    evaluator = twinbench.Evaluator('tablebank', gt);
    batch = struct('image_id', 1, 'bbox', {[1, 2, 3, 4], [5, 6, 7, 8]});
    testing.assert_error(@() evaluator.update(batch), 'twinbench:tablebank:results');
end

function test_a_run_needs_thirty_dark_pixels()
    page = repmat(uint8(200), 60, 60);
    page(11, 11:40) = 199;
    page(41, 11:39) = 0;
    box = twinbench.tables.correct_boxes([10, 5, 40, 45], page, 'protocol', 'strict');
    testing.assert_equal(box, [10, 10, 40, 45]);
end

function report = with_model(path, model)
    pages = testing.fixture('tablebank', 'drawn-pages');
    report = twinbench.evaluate('tablebank', path, fullfile(pages, 'gt.json'), 'model', model, ...
                                'images_dir', pages, 'protocol', 'strict');
end

function [boxes, scores] = fails_on_grey_ink(page)
    assert(isequal(size(page), [260, 260, 3]) && page(21, 21, 1) == 0, 'model:failed', 'Grey ink.');
    boxes = [20, 20, 219, 219];
    scores = 1;
end
