function failed = run_tests(area)
    %RUN_TESTS Run the MATLAB test suite, which needs no Python.
    %   RUN_TESTS runs every <area>/test_*.m beside this file, and raises an error if a test fails.
    %
    %   RUN_TESTS(AREA) runs one folder ('nlvd') or one file ('core/test_golden').
    %
    %   FAILED = RUN_TESTS(...) returns the number of failures instead of raising. From a shell:
    %
    %       octave --eval "addpath('tests/matlab'); exit(run_tests() > 0)"
    %
    %   A test file is a function that returns localfunctions(). Those named test_* are run. Tests
    %   made from data return a struct array instead, with a name and a handle called body. FAIL
    %   marks a check that did not hold, and CRASH any other error; both count as failed. SKIP marks
    %   a test that called testing.skip.
    if nargin < 1
        area = '';
    end
    suite = fileparts(mfilename('fullpath'));
    original_path = path();
    restore_path = onCleanup(@() path(original_path));
    addpath(suite, fullfile(fileparts(fileparts(suite)), 'matlab'));

    files = find_test_files(suite, char(area));
    outcomes = cellfun(@(file) run_file(suite, file), files, 'UniformOutput', false);
    outcomes = [outcomes{:}];
    counts = cellfun(@(outcome) nnz(strcmp(outcomes, outcome)), {'passed', 'failed', 'skipped'});
    fprintf('matlab: %d passed, %d failed, %d skipped\n', counts);

    if nargout > 0
        failed = counts(2);
    elseif counts(2) > 0
        error('testing:failed', 'The MATLAB suite failed.');
    end
end

function files = find_test_files(suite, area)
    files = {};
    entries = dir(suite);
    for folder = {entries([entries.isdir] & ~startsWith({entries.name}, {'.', '+'})).name}
        listing = dir(fullfile(suite, folder{1}, 'test_*.m'));
        for k = 1:numel(listing)
            file = [folder{1}, '/', listing(k).name(1:end - 2)];
            if isempty(area) || any(strcmp(area, {folder{1}, file}))
                files{end + 1} = file; %#ok<AGROW>
            end
        end
    end
    if isempty(files)
        error('testing:area', 'No test file in %s matches ''%s''.', suite, area);
    end
end

function outcomes = run_file(suite, file)
    % One folder is on the path at a time, so that areas can use the same file names.
    [folder, name] = fileparts(fullfile(suite, file));
    addpath(folder);
    leave_folder = onCleanup(@() rmpath(folder));
    started = tic();
    try
        tests = list_tests(name);
    catch failure
        print_failure(file, failure);
        outcomes = {'failed'};
        return
    end
    outcomes = arrayfun(@(one) {run_test(one.body, [file, ': ', one.name])}, tests(:)');
    passed = strcmp(outcomes, 'passed');
    fprintf('%-50s %3d of %3d  %5.1f s\n', file, sum(passed), numel(passed), toc(started));
end

function tests = list_tests(name)
    tests = feval(name);
    if iscell(tests)
        names = cellfun(@func2str, tests, 'UniformOutput', false);
        chosen = strncmp(names, 'test_', 5);
        tests = struct('name', names(chosen), 'body', tests(chosen));
    end
    assert(~isempty(tests), 'testing:empty', 'The file holds no test.');
end

function outcome = run_test(body, label)
    try
        body();
        outcome = 'passed';
    catch failure
        if strcmp(failure.identifier, 'testing:skip')
            fprintf('SKIP %s\n    %s\n', label, failure.message);
            outcome = 'skipped';
        else
            print_failure(label, failure);
            outcome = 'failed';
        end
    end
end

function print_failure(label, failure)
    % Octave's assert raises with no identifier, but shows in the stack.
    in_assert = ~isempty(failure.stack) && strcmp(failure.stack(1).name, 'assert');
    if in_assert || startsWith(failure.identifier, {'testing:', 'twinbench:selftest:', 'MATLAB:assertion:'})
        verdict = 'FAIL';
    else
        verdict = 'CRASH';
    end
    fprintf('%s %s\n    %s\n', verdict, label, failure.message);
    for k = 1:numel(failure.stack)
        frame = failure.stack(k);
        if endsWith(frame.file, 'run_tests.m')
            break
        end
        fprintf('    at %s:%d\n', frame.file, frame.line);
    end
end
