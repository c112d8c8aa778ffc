function tests = test_samples()
    % The last golden case of each benchmark that is marked as a sample goes through all that is built
    % on a score, with its text given as strings.
    tests = struct('name', {}, 'body', {});
    for family = twinbench.core.paths.list_folder(testing.fixture())
        for name = fliplr(twinbench.core.paths.list_folder(testing.fixture(family{1})))
            golden = read_sample([family{1}, '/', name{1}]);
            if ~isempty(golden)
                tests(end + 1) = struct('name', golden.name, 'body', @() check_sample(golden)); %#ok<AGROW>
                break
            end
        end
    end
end

function golden = read_sample(name)
    % The case with full paths and its options as name-value pairs, or [] if it is no sample.
    golden = [];
    if isfile(testing.fixture(name, 'expected.json'))
        content = twinbench.formats.json.read_json(testing.fixture(name, 'expected.json'));
        if isfield(content, 'sample') && content.sample
            golden = struct('name', name, 'benchmark', content.benchmark, ...
                            'pred', testing.fixture(name, content.pred), ...
                            'gt', testing.fixture(name, content.gt), 'options', {options_of(content, name)});
        end
    end
end

function pairs = options_of(content, name)
    pairs = cell(2, 0);
    if isfield(content, 'options')
        pairs = [fieldnames(content.options), struct2cell(content.options)]';
    end
    for k = 1:size(pairs, 2)
        if endsWith(pairs{1, k}, {'_dir', '_file'})
            pairs{2, k} = testing.fixture(name, pairs{2, k});
        end
    end
    pairs = reshape(pairs, 1, []);
end

function check_sample(golden)
    given = testing.as_strings([{golden.benchmark, golden.pred, golden.gt}, golden.options], 'arrays');
    % This is the back end that test_golden may not reach.
    report = twinbench.evaluate(golden.benchmark, golden.pred, golden.gt, golden.options{:}, ...
                                'backend', 'portable');
    keys = report.headline();

    effects = twinbench.audit(given{:});
    testing.assert_close(effects.published(keys{1}), report.metrics(keys{1}), 1e-9, 'audited score');

    findings = twinbench.check(given{:});
    testing.assert_equal(findings.benchmark, golden.benchmark);
    testing.assert_equal(findings.coverage.answered <= findings.coverage.total, true);

    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    saved = testing.as_strings({fullfile(folder, 'report.mat')}, 'cells');
    report.save(saved{1});
    comparison = twinbench.compare(given{1}, saved{1}, given{2:end}, 'bootstrap', 20);
    difference = comparison.differences(keys{1});
    testing.assert_close(difference.delta, 0, 1e-9, 'difference');

    for result = {report, effects, findings, comparison}
        assert(~isempty(evalc('disp(result{1})')), 'testing:equal', 'Nothing is displayed.');
        content = jsondecode(twinbench.to_json(result{1}));
        testing.assert_equal(content.benchmark, golden.benchmark);
    end
    check_evaluator(golden, report);
end

function check_evaluator(golden, report)
    % An evaluator has to be told what a file's name or content can decide.
    cited = [fieldnames(report.options), struct2cell(report.options)]';
    options = [reshape(cited, 1, []), golden.options];
    given = testing.as_strings([{golden.benchmark, golden.gt}, options], 'arrays');
    evaluator = twinbench.Evaluator(given{:});
    testing.assert_error(@() evaluator.compute(), 'twinbench:evaluator:empty');
    batch = batch_of(golden);
    if ~isempty(batch)
        expected = twinbench.evaluate(golden.benchmark, batch, golden.gt, options{:});
        evaluator.update(testing.as_strings(batch, 'arrays'));
        report = evaluator.compute();
        keys = expected.headline();
        [actual, expected] = deal(report.metrics_at(keys), expected.metrics_at(keys));
        testing.assert_close(actual.values, expected.values, 1e-9, 'score of the batches');
    end
end

function batch = batch_of(golden)
    % A prediction in memory, since most files have another form.
    html = '<html><body><table><tr><td>a</td><td>b</td></tr></table></body></html>';
    switch golden.name
        case 'bop/plates'
            batch = struct('scene_id', '1', 'im_id', {1, 2}, 'obj_id', 2, 'score', 0.8, ...
                           'pose', [eye(3), [12; 0; 1000]]);
        case 'ctdar/shared-cell'
            tables = struct('outline', [0, 0, 240, 20], 'cells', [0, 0, 60, 20; 60, 0, 120, 20], ...
                            'spans', [0, 0; 0, 1]);
            batch = struct('name', 'p', 'tables', tables);
        case 'doctables/quirks'
            batch = struct('name', {'colon', 'latex', 'padded'}, 'content', {html, {html}, {'a', 1; 'b', 2}});
        case 'grits/pubtabnet-form'
            batch = struct('name', {'span.png', 'word.png'}, 'html', html);
        case 'icdar13/missed-table'
            tables = struct('page', 1, 'spans', [0, 0, 0, 0; 0, 1, 0, 1], 'texts', {{'PARTNAME', 'mass'}});
            batch = struct('name', 'parts', 'tables', tables);
        case 'nlvd/ties-and-dummy'
            batch = struct('image_id', {'1', '2'}, 'text_ids', {{'2', '10'}, '10'}, ...
                           'boxes_and_scores', {{[1, 1, 10, 10, 0.5], []}, {[1, 1, 10, 10, 0.1]}});
        case 'omnilabel/cups'
            batch = struct('image_id', {1, 2}, 'boxes', [0, 0, 10, 10], 'scores', 0.5, 'labels', {2, 1});
        case 'stereobj/single-class'
            batch = struct('class', 'hammer', 'sequence', {'a', 'b'}, 'frame', '000001', ...
                           'pose', [eye(3), [0; 0; 1]]);
        case 'tablebank/lines-file'
            batch = struct('image_id', {1, 2}, 'boxes', [10, 10, 229, 229], 'scores', 1, 'labels', 'table');
        case 'teds/quirks'
            batch = struct('name', {'bold', 'bare'}, 'html', html);
        otherwise
            batch = records_in(golden);
    end
end

function batch = records_in(golden)
    % The prediction file's own content, if that is a list of records with the keys of a batch.
    batch = [];
    if isfile(golden.pred) && endsWith(golden.pred, '.json')
        content = twinbench.formats.json.read_json(golden.pred);
        entry = twinbench.core.catalog.entry(golden.benchmark);
        if all(isfield(content, {entry.batch_keys.name}))
            batch = content;
        end
    end
end
