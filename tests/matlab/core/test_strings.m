function tests = test_strings()
    % Wherever a public function takes text, it takes strings. test_samples covers each benchmark's input.
    tests = localfunctions();
end

function result = same_with_strings(work, varargin)
    % Call WORK with char, with string arrays and with cells of strings.
    result = work(varargin{:});
    forms = {'arrays', 'cells'};
    has_lists = any(cellfun(@(one) iscell(one) || isstruct(one), varargin));
    for lists = forms(1:1 + has_lists)
        given = testing.as_strings(varargin, lists{1});
        testing.assert_equal(work(given{:}), result, ['result with strings in ', lists{1}]);
    end
end

function given = strings_of(varargin)
    given = testing.as_strings(varargin, 'arrays');
end

function text = printed(work, given) %#ok<INUSD>
    text = evalc('work(given{:});');
end

function html = table_of(text)
    html = ['<html><body><table><tr><td>', text, '</td></tr></table></body></html>'];
end

function text = written(work, varargin)
    % What WORK(PATH, ...) writes to a new path, given as text of the same class as its first argument.
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    path = {fullfile(folder, 'out')};
    if ~ischar(varargin{1})
        path = strings_of(path{1});
    end
    work(path{1}, varargin{2:end});
    text = fullfile(folder, 'out');
    if isfolder(text)
        names = twinbench.core.paths.list_folder(text);
        text = fullfile(text, names{1});
    end
    text = fileread(text);
end

function test_strings_become_char_at_any_depth()
    value = {'a', '', {'b', 'c'; 'd', 'e '}, 7, {}, struct('x', {'f', {{'g', 'h'}}; 1, struct('y', 'i')})};
    testing.assert_equal(same_with_strings(@(one) twinbench.core.values.plain_text(one), value), value);

    given = strings_of('text');
    map = containers.Map({'a', 'b'}, {given{1}, 2});
    plain = twinbench.core.values.plain_text(map);
    testing.assert_equal(values(plain), {'text', 2});
    testing.assert_equal(class(map('a')), 'string');
end

function test_scores_and_reports()
    [pred, gt] = deal(testing.fixture('teds', 'quirks', 'pred.json'), ...
                      testing.fixture('teds', 'quirks', 'gt.json'));
    same_with_strings(@(varargin) twinbench.to_json(twinbench.sweep(varargin{:})), ...
                      'teds', {pred, gt}, gt, 'rank_by', 'teds');
    same_with_strings(@(varargin) twinbench.to_json(twinbench.evaluate(varargin{:})), ...
                      'teds', struct('name', 'bold', 'html', table_of('a')), gt, 'protocol', 'strict');
    report = twinbench.evaluate('teds', pred, gt);
    same_with_strings(@(name) report.table(name), 'items');
    same_with_strings(@(text) written(@(path) report.save_items(path), text), '');
    same_with_strings(@(varargin) twinbench.tabulate({report, report}, varargin{:}), ...
                      'latex', 'names', {'ours', 'theirs'}, 'metrics', {'teds', 'n_gt'}, ...
                      'by_group', true);

    same_with_strings(@twinbench.describe, 'teds');
    % The options are read before anything is drawn, so this needs no graphics.
    given = strings_of('names', {'ours', 'theirs'}, 'curves', {'absent', 'other'});
    failure = testing.assert_error(@() twinbench.plot({report, report}, given{:}), 'twinbench:plot:usage');
    testing.assert_equal(startsWith(failure.message, 'There is no curve ''absent''.'), true);

    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    report.save(fullfile(folder, 'report.mat'));
    same_with_strings(@(path) twinbench.to_json(twinbench.load_report(path)), fullfile(folder, 'report.mat'));

    evaluator = twinbench.Evaluator('teds', gt);
    evaluator.update(struct('name', 'bold', 'html', table_of('a')));
    for protocol = {'', 'strict'}
        same_with_strings(@(one) twinbench.to_json(evaluator.compute(one)), protocol{1});
    end
end

function test_tables()
    same_with_strings(@twinbench.tables.teds, table_of('ab'), table_of('ac'), 'protocol', 'strict');
    same_with_strings(@twinbench.tables.grits, table_of('ab'), table_of('ac'), 'protocol', 'strict');
    same_with_strings(@twinbench.tables.doctables, {table_of('ab'), ''}, {table_of('ac'), table_of('a')});
    same_with_strings(@twinbench.tables.correct_boxes, [10, 10, 229, 229], ...
                      testing.fixture('tablebank', 'drawn-pages', 'page1.png'), 'protocol', 'strict');
    same_with_strings(@(varargin) written(@twinbench.tables.write_ctdar, varargin{:}), '', ...
                      struct('name', 'p', 'tables', [1, 2, 30, 40]));
    tables = struct('page', 1, 'spans', [0, 0, 0, 0; 0, 1, 0, 1], 'texts', {{'a', ''}});
    same_with_strings(@(varargin) written(@twinbench.tables.write_icdar13, varargin{:}), '', ...
                      struct('name', 'd', 'tables', tables), 'str');
end

function test_poses()
    [points, pose, camera] = deal(eye(3), [eye(3), [0; 0; 9]], [9, 0, 2; 0, 9, 2; 0, 0, 1]);
    for work = {@twinbench.pose.add, @twinbench.pose.adds, @twinbench.pose.mssd}
        same_with_strings(work{1}, points, pose, 2 * pose, 'backend', 'portable');
    end
    same_with_strings(@twinbench.pose.mspd, points, pose, 2 * pose, camera, 'backend', 'portable');
    same_with_strings(@twinbench.pose.nearest, points, points, 'backend', 'portable');
    same_with_strings(@twinbench.pose.vsd, points, 1:3, pose, pose, camera, zeros(4), 2, ...
                      'backend', 'portable');

    poses = struct('class', 'hammer', 'sequence', 'a', 'frame', {'000001', '000002'}, 'pose', pose);
    write = @(path, given, varargin) twinbench.pose.write_submission(given, path, varargin{:});
    same_with_strings(@(varargin) written(write, varargin{:}), '', poses, 'split', 'test');
    merge = @(path, inputs) twinbench.pose.merge_submissions(inputs, path);
    same_with_strings(@(varargin) written(merge, varargin{:}), '', ...
                      {testing.fixture('stereobj', 'single-class', 'pred.json')});
end

function test_the_mean_of_saved_reports()
    report = twinbench.evaluate('bop', testing.fixture('bop', 'detection', 'toy_tudl-test.csv'), ...
                                testing.fixture('bop', 'detection', 'data'), 'task', 'detection');
    path = [tempname(), '.mat'];
    report.save(path);
    remover = onCleanup(@() delete(path));
    same_with_strings(@(paths) getfield(twinbench.pose.leaderboard_mean(paths), 'message'), {path});
end

function test_own_poses()
    same_with_strings(@twinbench.pose.read_model, testing.fixture('stereobj', 'bars', 'hammer.xyz'));
    pose = same_with_strings(@twinbench.pose.make_poses, [1, 0, 0, 0], [0, 0, 900], ...
                             'form', 'wxyz', 'unit', 'mm', 'to_unit', 'cm');
    poses = struct('class', 'mug', 'sequence', 'a', 'frame', {1, '2'}, 'pose', pose);
    same_with_strings(@(varargin) twinbench.to_json(twinbench.evaluate(varargin{:})), ...
                      'stereobj', poses, poses, 'models', struct('mug', eye(3)), 'unit', 'cm');
end

function test_the_nlvd_toolbox()
    [root, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    for name = twinbench.core.paths.list_folder(testing.fixture('nlvd-api', 'annotations', 'vg_v1'))
        testing.write_file(fullfile(root, 'annotations', 'vg_v1', name{1}), ...
                           fileread(testing.fixture('nlvd-api', 'annotations', 'vg_v1', name{1})));
    end
    given = strings_of('', 'test', 'root', root);
    dataset = nlvd_dataset(given{:});
    same_with_strings(@(id) dataset.annotation(id), '7');
    same_with_strings(@(ids) dataset.text_id_to_phrase(ids), {'12', '3'});
    same_with_strings(@(id, level) dataset.test_text_ids(id, level), '7', '');

    given = strings_of('title', '0', 'resume', true, '7', {'12', '3'});
    test = dataset.create_test(given{1:4});
    same_with_strings(@(id) test.text_ids(id), '7');
    test.set_results(given{5:6}, {1:5, []});
    test.finish();
    testing.assert_equal(fileread(test.result_path), sprintf('7:\n\t12: [1, 2, 3, 4, 5.000000]\n\t3:\n'));
    given = strings_of(fullfile(root, 'other'), '');
    other = nlvd_test(dataset, given{:});
    other.finish();
    testing.assert_equal(other.result_path, fullfile(root, 'other', 'level_0.txt'));

    file = test.result_path;
    same_with_strings(@(varargin) printed(@eval_localization, varargin), ...
                      file, '', 'a', '', [], [], [], root);
    same_with_strings(@(varargin) printed(@eval_detection, varargin), ...
                      file, 0, [], 'test', '', '', [], 0.5, root);
    same_with_strings(@(varargin) printed(@nlvd_evaluation, varargin), 'title', '', 'test', [], root);
    testing.assert_error(@() printed(@demo, strings_of(fullfile(root, 'other'))), ...
                         'twinbench:nlvd:missingData');
    testing.assert_error(@() printed(@twinbench.demo, strings_of(fullfile(root, 'other'))), ...
                         'twinbench:nlvd:missingData');
end

function test_a_benchmark_from_outside()
    listed = getenv('TWINBENCH_PATH');
    restore = onCleanup(@() setenv('TWINBENCH_PATH', listed));
    suite = fileparts(fileparts(mfilename('fullpath')));
    same_with_strings(@twinbench.register, fullfile(suite, 'outside', 'stringy.json'));

    gt = struct('id', {'a', 'b'});
    report = twinbench.evaluate('stringy', struct('id', {'a', 'b', 'c'}, 'size', {3, -1, 5}), gt);
    testing.assert_equal(report.metrics('size'), 6);
    testing.assert_equal(report.table('colours'), struct('colour', {{'red'; 'blue'}}));
    for wanted = {'a is large', 'c is unknown', 'A size is below 0'}
        assert(any(strfind([report.notes.message], wanted{1})), 'testing:equal', 'No note: %s.', wanted{1});
    end
    pred = struct('id', {'a', 'b'}, 'size', 10);
    failure = testing.assert_error(@() twinbench.evaluate('stringy', pred, gt), 'twinbench:stringy:size');
    testing.assert_equal(failure.message, 'A size is above 9.');
end

function test_the_self_test()
    text = printed(@twinbench.selftest, testing.as_strings({{'interpreter'}}, 'cells'));
    testing.assert_equal(endsWith(strtrim(text), ', 0 failed.'), true);
end

function test_no_public_function_is_left_out()
    without_text = {'benchmarks', 'build_mex', 'doctor', 'diameter', 'projection_error', ...
                    'rotation_error', 'translation_error', 'symmetries', 'pixels_to_points'};
    here = fileparts(mfilename('fullpath'));
    tested = [fileread(fullfile(here, 'test_strings.m')), fileread(fullfile(here, 'test_samples.m'))];
    code = fileparts(which('nlvd_dataset'));
    for folder = {'', '+twinbench', '+twinbench/+pose', '+twinbench/+tables'}
        names = regexp(twinbench.core.paths.list_folder(fullfile(code, folder{1})), '^[a-z]\w*(?=\.m$)', ...
                       'match', 'once');
        for name = reshape(setdiff(names, [without_text, {''}]), 1, [])
            assert(~isempty(regexp(tested, ['[@(. ]', name{1}, '[(,})]'], 'once')), 'testing:strings', ...
                   'Test %s with strings here, or list it as taking no text.', name{1});
        end
    end
end
