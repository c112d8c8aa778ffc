function tests = test_files()
    % Moving, removing and replacing files whose paths look like patterns.
    tests = localfunctions();
end

function [plain, bracketed] = two_folders(parent)
    % As a pattern, the second name matches the first.
    plain = fullfile(parent, 'run1');
    bracketed = fullfile(parent, 'run[1]');
    twinbench.formats.output.write_whole(fullfile(plain, 'a.txt'), 'plain');
    twinbench.formats.output.write_whole(fullfile(bracketed, 'a.txt'), 'bracketed');
end

function test_remove_takes_only_the_named_file()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    [plain, bracketed] = two_folders(folder);
    twinbench.formats.output.remove_file(fullfile(bracketed, 'a.txt'));
    twinbench.formats.output.remove_file(fullfile(bracketed, 'a.txt'));
    testing.assert_equal(isfile(fullfile({plain, bracketed}, 'a.txt')), [true, false]);
end

function test_move_takes_only_the_named_file()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    [plain, bracketed] = two_folders(folder);
    move = @() twinbench.formats.output.move_file(fullfile(bracketed, 'a.txt'), fullfile(folder, 'b'));
    move();
    testing.assert_equal(fileread(fullfile(folder, 'b')), 'bracketed');
    testing.assert_equal(fileread(fullfile(plain, 'a.txt')), 'plain');
    testing.assert_error(move, 'twinbench:file:write');
    testing.assert_error(@() twinbench.formats.output.refuse_wildcard('run*'), 'twinbench:file:write');
end

function test_a_failed_write_keeps_the_old_file_and_leaves_no_draft()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    [~, bracketed] = two_folders(folder);
    path = fullfile(bracketed, 'a.txt');
    record = fullfile(folder, 'draft name');
    write = @(draft) fail(draft, record);
    testing.assert_error(@() twinbench.formats.output.replace_file(path, write), ...
                         'twinbench:file:write');
    testing.assert_equal(fileread(path), 'bracketed');
    testing.assert_equal(isfile(fileread(record)), false);
end

function fail(draft, record)
    testing.write_file(draft, 'half');
    testing.write_file(record, draft);
    error('testing:disk', 'the disk is full');
end
