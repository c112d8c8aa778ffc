function tests = test_ctdar()
    tests = localfunctions();
end

function test_the_manuals_example_scores_1_against_itself()
    [root, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    manual = fileread(fullfile(twinbench.core.paths.shared_folder(), '..', 'docs', 'ctdar.md'));
    example = regexp(manual, '```matlab\n(.*?)```', 'tokens', 'once');
    eval(strrep(example{1}, '''results''', 'root'));
    report = twinbench.evaluate('ctdar', root, root, 'track', 'B1');
    testing.assert_equal([report.metrics('wavg_f1'), report.metrics('n_gt')], [1, 1]);
end

function test_integer_boxes_land_exactly_on_a_threshold()
    gt = struct('name', 'p', 'tables', int16([0 0 1000 1000]));
    pred = struct('name', 'p', 'tables', int16([0 0 1000 600]));
    report = twinbench.evaluate('ctdar', pred, gt, 'track', 'A');
    testing.assert_equal([report.metrics('f1@0.6'), report.metrics('f1@0.7')], [1, 0]);
    testing.assert_equal(report.metrics('wavg_f1'), 6 / 30);
end

function test_a_page_is_named_once()
    pages = struct('name', {'p', 'p'}, 'tables', [0 0 9 9]);
    testing.assert_error(@() twinbench.evaluate('ctdar', pages, pages, 'track', 'A'), ...
                         'twinbench:ctdar:pages');
end
