function tests = test_writer()
    % nlvd_test: the bytes it writes, what it refuses, backups and resuming.
    tests = localfunctions();
end

function dataset = open_dataset()
    dataset = nlvd_dataset('vg_v1', 'test', testing.fixture('nlvd-api'));
end

function test = open_quietly(varargin)
    test = [];
    evalc('test = nlvd_test(varargin{:});');
end

function test_writes_every_row_truncated_and_flushed()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    test = nlvd_test(open_dataset(), folder);
    test.set_results(7, {[1.9, -0.5, -1.5, 300, -0.25; 1, 2, 3, 4, 0.5], [], int8([5 6 7 8 1])});
    expected = ['7:\n\t12: [1, 0, -1, 300, -0.250000] [1, 2, 3, 4, 0.500000]\n\t3:\n', ...
                '\t3: [5, 6, 7, 8, 1.000000]\n'];
    testing.assert_equal(fileread(fullfile(folder, 'level_0.txt')), sprintf(expected));
    test.finish();
    test.finish();
    testing.assert_error(@() test.set_results(9, {}), 'twinbench:nlvd:finished');
end

function test_a_refused_image_leaves_no_trace()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    test = nlvd_test(open_dataset(), folder, 1);
    testing.assert_error(@() test.set_results(7, [3, 12], {1:5, 1:4}), 'twinbench:nlvd:boxShape');
    testing.assert_error(@() test.set_results(7, 3, {[1:4, NaN]}), 'twinbench:nlvd:boxValue');
    testing.assert_error(@() test.set_results(7, {1:5}), 'twinbench:nlvd:resultCount');
    test.set_results(9, {});
    testing.assert_equal(test.remaining_image_ids(), [20; 7]);
    test.finish();
    testing.assert_equal(fileread(test.result_path), sprintf('9:\n'));
end

function test_every_earlier_file_is_kept()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    for image = [7, 9, 20]
        test = open_quietly(open_dataset(), fullfile(folder, 'run [1] $x'));
        test.set_results(image, [], {});
        test.finish();
    end
    testing.assert_equal(test.backup_path, [test.result_path, '.bak2']);
    testing.assert_equal(fileread([test.result_path, '.bak1']), sprintf('7:\n'));
    testing.assert_equal(fileread([test.result_path, '.bak2']), sprintf('9:\n'));
end

function test_resume_after_a_cut_at_every_byte()
    check_every_cut({[12, 3, 3], [], 12});
    check_every_cut({[12, 3], 3, [12, 40]});
end

function check_every_cut(lines)
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    dataset = open_dataset();
    images = [7, 9, 20];
    test = nlvd_test(dataset, folder);
    ends = zeros(1, 3);
    for k = 1:3
        test.set_results(images(k), lines{k}, cell(size(lines{k})));
        ends(k) = numel(fileread(test.result_path));
    end
    test.finish();
    whole = fileread(test.result_path);
    for cut = 0:numel(whole)
        testing.write_file(test.result_path, uint8(whole(1:cut)));
        test = open_quietly(dataset, folder, 0, 'resume', true);
        testing.assert_equal(sort(test.remaining_image_ids())', images(ends > cut));
        for k = find(ends > cut)
            test.set_results(images(k), lines{k}, cell(size(lines{k})));
        end
        test.finish();
        testing.assert_equal(fileread(test.result_path), whole);
    end
end

function test_resumes_a_stored_version_1_journal()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    for name = {'level_1.txt', '.level_1.txt.blocks'}
        testing.write_file(fullfile(folder, name{1}), ...
                           fileread(testing.fixture('nlvd-api', 'interrupted', name{1})));
    end
    test = open_quietly(open_dataset(), folder, 1, 'resume', true);
    testing.assert_equal(test.remaining_image_ids(), 9);
    testing.assert_error(@() test.set_results(7, [], {}), 'twinbench:nlvd:imageDone');
    test.finish();
end
