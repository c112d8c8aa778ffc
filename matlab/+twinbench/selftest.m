function failed = selftest(parts)
    %SELFTEST Test this installation, and print a report to send in.
    %   twinbench.selftest takes about half a minute, and raises an error if a check fails. It needs no
    %   Python, compiler or network, and writes only to a temporary folder. Run twinbench.build_mex
    %   first, to test the MEX files too. Send the whole report with a bug report.
    %
    %   twinbench.selftest(PARTS) runs one part, or a cell of them:
    %
    %       'interpreter'  what twinbench needs of MATLAB or Octave: text, numbers, files and images
    %       'scores'       cases of each benchmark with known answers, on each back end that works
    %       'demo'         each section of the demo, with its output hidden
    %
    %   FAILED = twinbench.selftest(...) returns the number of failed checks instead of raising.
    %
    %   Example, which keeps the report in a file:
    %
    %       diary report.txt; failed = twinbench.selftest(); diary off
    %
    %   See also twinbench.doctor, twinbench.build_mex.

    known = {'interpreter', 'scores', 'demo'};
    if nargin < 1
        parts = known;
    end
    parts = twinbench.core.values.as_cells(twinbench.core.values.plain_text(parts));
    if isempty(parts) || ~iscellstr(parts) || ~all(ismember(parts, known))
        error('twinbench:selftest:part', 'The parts of the self-test are %s.', strjoin(known, ', '));
    end

    fprintf('Self-test on %s\n', computer());
    passed = passes('doctor', @twinbench.doctor, true);
    if ismember('interpreter', parts)
        passed = [passed, run_each(twinbench.diagnosis.probes.checks())];
    end
    if ismember('scores', parts)
        for backend = twinbench.diagnosis.probes.working_backends()
            passed = [passed, run_scores(backend{1})]; %#ok<AGROW>
        end
    end
    if ismember('demo', parts)
        passed = [passed, run_each(demo_checks())];
    end
    fprintf('%d checks passed, %d failed.\n', nnz(passed), nnz(~passed));

    if nargout > 0
        failed = nnz(~passed);
    elseif ~all(passed)
        error('twinbench:selftest:failed', 'The self-test failed. Please send in the whole report above.');
    end
end

function passed = run_each(checks)
    passed = arrayfun(@(check) passes(check.name, check.body, true), checks);
end

function passed = run_scores(backend)
    % There are many cases, so only those that fail are named.
    started = tic();
    checks = twinbench.diagnosis.golden.checks({'backend', backend});
    passed = arrayfun(@(check) passes([check.name, ', ', backend], check.body, false), checks);
    verdicts = {'FAIL', 'ok'};
    fprintf('%-5s scores, %s: %d of %d cases in %.1f s\n', verdicts{1 + all(passed)}, backend, ...
            nnz(passed), numel(passed), toc(started));
end

function passed = passes(name, body, names_a_pass)
    % BODY raises an error if it fails. What it prints is shown beside its name.
    try
        said = strtrim(output_of(body));
        passed = true;
    catch failure
        fprintf('FAIL  %s\n      [%s] %s\n', name, failure.identifier, failure.message);
        for k = 1:min(4, numel(failure.stack))
            % The end of the path says enough, and the rest would show the user's folders.
            file = regexprep(failure.stack(k).file, '^.*[/\\](?=[^/\\]+[/\\])', '');
            fprintf('      at %s:%d\n', file, failure.stack(k).line);
        end
        passed = false;
    end
    if passed && names_a_pass && isempty(said)
        fprintf('ok    %s\n', name);
    elseif passed && names_a_pass
        fprintf('ok    %s: %s\n', name, strrep(said, newline, [newline, blanks(6)]));
    end
end

function said = output_of(body) %#ok<INUSD>
    said = evalc('body();');
end

function checks = demo_checks()
    names = twinbench.core.paths.list_folder(fullfile(fileparts(mfilename('fullpath')), '+demos'));
    names = regexprep(names(endsWith(names, '.m') & ~strcmp(names, 'Contents.m')), '\.m$', '');
    checks = struct('name', {}, 'body', {});
    for name = names
        section = str2func(['twinbench.demos.', name{1}]);
        checks(end + 1) = struct('name', ['demo, ', name{1}], 'body', @() run_demo(section)); %#ok<AGROW>
    end
end

function run_demo(section)
    output_of(@() twinbench.formats.output.in_scratch_folder(@(folder) section('', folder)));
end
