function tests = test_differences()
    % Input on which MATLAB and Octave would differ, were the code not careful.
    % Under Octave, `make test-matlab-rules` is what lets most of these fail.
    tests = localfunctions();
end

function content = read_json(text)
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    testing.write_file(fullfile(folder, 'a.json'), text);
    content = twinbench.formats.json.read_json(fullfile(folder, 'a.json'));
end

function test_the_last_of_equal_keys_takes_the_first_ones_place()
    pairs = {'{"7": 1, "8": 2, "7": 3, "7": [4, 5]}', '{"7": [4, 5], "8": 2}'
             '{"7": 1, "7_1": 2, "\u0037" : 3}', '{"7": 3, "7_1": 2}'
             '{"a_1": 1, "b": {"a_1": 2}}', '{"a_1": 1, "b": {"a_1": 2}}'
             '[{"a": 1, "a": 2,}, {"a": 3}]', '[{"a": 2}, {"a": 3}]'
             '{"a": {"b": 1, "b": 2}, "c": {"d": 1, "d": {}}, "a": {"e": 3, "e": 4}}', ...
             '{"a": {"e": 4}, "c": {"d": {}}}'
             '{"a": "\\", "b": "}, \"b\": {", "a": ":"}', '{"a": ":", "b": "}, \"b\": {"}'};
    for pair = pairs'
        testing.assert_equal(jsonencode(read_json(pair{1})), jsonencode(jsondecode(pair{2})), pair{1});
    end
end

function test_an_entry_is_read_by_the_same_rule()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'entry.json');
    text = fileread(fullfile(fileparts(fileparts(mfilename('fullpath'))), 'outside', 'stringy.json'));
    testing.write_file(path, ['{"name": "earlier",', text(2:end)]);
    entry = twinbench.core.registry.read_entry(path);
    testing.assert_equal(entry.name, 'stringy');
    testing.write_file(path, '[]');
    testing.assert_error(@() twinbench.core.registry.read_entry(path), 'twinbench:register:entry');
end

function test_an_error_names_both_counts_of_poses()
    [two, three] = deal(repmat(eye(3, 4), [1, 1, 2]), repmat(eye(3, 4), [1, 1, 3]));
    failure = testing.assert_error(@() twinbench.pose.add(eye(3), two, three), 'twinbench:pose:count');
    testing.assert_equal(startsWith(failure.message, 'pred has 2 poses and gt has 3.'), true);
end

function test_blank_input_leaves_no_range_without_an_end()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    gt = struct('name', 'a', 'html', '<html><body><table><tr><td>a</td></tr></table></body></html>');
    report = twinbench.evaluate('teds', struct('name', {'a', 'b'}, 'html', {' ', ''}), gt);
    testing.assert_equal(report.metrics('teds'), 0);

    testing.write_file(fullfile(folder, 'blank.jsonl'), sprintf(' \n'));
    run = twinbench.core.Run.of('teds');
    list = twinbench.formats.records.read(fullfile(folder, 'blank.jsonl'), 'answer', run);
    testing.assert_equal(list.count, 0);

    % What a power cut can leave.
    testing.write_file(fullfile(folder, 'level_0.txt'), zeros(1, 9, 'uint8'));
    dataset = nlvd_dataset('vg_v1', 'test', testing.fixture('nlvd-api'));
    test = [];
    evalc('test = nlvd_test(dataset, folder, ''resume'', true);');
    test.finish();
    testing.assert_equal(test.remaining_image_ids(), dataset.split_ids);
end
