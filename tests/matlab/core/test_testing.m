function tests = test_testing()
    % The suite's own checks must be able to fail.
    tests = localfunctions();
end

function test_assert_close()
    testing.assert_close([1, NaN, Inf], [1.25, NaN, Inf], 0.25);
    testing.assert_error(@() testing.assert_close(1, 1.5, 0.25), 'testing:close');
    testing.assert_error(@() testing.assert_close(NaN, 1, 0.25), 'testing:close');
    testing.assert_error(@() testing.assert_close(uint8(1), 9, 0.25), 'testing:close');
    testing.assert_error(@() testing.assert_close([1, 1], [1; 1]), 'testing:equal');
    testing.assert_error(@() testing.assert_close([], 1), 'testing:equal');
end

function test_assert_equal()
    testing.assert_equal({'a', NaN}, {'a', NaN});
    testing.assert_error(@() testing.assert_equal({'a'}, {'b'}), 'testing:equal');
    testing.assert_error(@() testing.assert_equal('a', 97), 'testing:equal');
end

function test_assert_error()
    raise = @() error('some:cause', 'Some text.');
    failure = testing.assert_error(raise, 'some:cause');
    testing.assert_equal(failure.message, 'Some text.');
    testing.assert_error(@() testing.assert_error(raise, 'other:cause'), 'testing:error');
    testing.assert_error(@() testing.assert_error(@() 1, 'some:cause'), 'testing:error');
end

function test_scratch_files_hold_utf8_and_go_away()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    path = fullfile(folder, 'deeper', 'text');
    testing.write_file(path, native2unicode(uint8([195, 169, 10]), 'UTF-8'));
    file = fopen(path, 'r');
    bytes = fread(file, [1, Inf], 'uint8');
    fclose(file);
    testing.assert_equal(bytes, [195, 169, 10]);
    clear('cleanup');
    testing.assert_equal(isfolder(folder), false);
end
