classdef golden
    %GOLDEN The cases fixtures/<benchmark>/<case>/expected.json, whose answers are worked out by arithmetic.
    %   The self-test and the MATLAB suite run them. tests/python/test_golden.py describes their form.

    methods (Static)

        function found = checks(options)
            %CHECKS A name and a handle called body for each protocol of each case, as a struct row.
            %   The body scores with the name-value cell OPTIONS, and raises an error at a wrong answer.

            root = fullfile(twinbench.core.paths.shared_folder(), 'fixtures');
            found = struct('name', {}, 'body', {});
            for family = twinbench.core.paths.list_folder(root)
                for name = twinbench.core.paths.list_folder(fullfile(root, family{1}))
                    found = [found, checks_of_case(root, [family{1}, '/', name{1}], options)]; %#ok<AGROW>
                end
            end
            if isempty(found)
                error('twinbench:file:missing', 'There is no case in %s. Install twinbench again.', root);
            end
        end

    end
end

function found = checks_of_case(root, name, options)
    found = struct('name', {}, 'body', {});
    folder = fullfile(root, name);
    if ~isfile(fullfile(folder, 'expected.json'))
        return
    end
    content = twinbench.formats.json.read_json(fullfile(folder, 'expected.json'));
    for expect = twinbench.core.values.as_cells(content.expect)
        body = @() check_case(folder, content, expect{1}, options);
        found(end + 1) = struct('name', [name, '/', expect{1}.protocol], 'body', body); %#ok<AGROW>
    end
end

function check_case(folder, content, expect, options)
    own = option_pairs(folder, field_or(content, 'options', struct()));
    report = twinbench.evaluate(content.benchmark, fullfile(folder, content.pred), ...
                                fullfile(folder, content.gt), ...
                                'protocol', expect.protocol, own{:}, options{:});

    require(~isempty(expect.metrics), 'The case states no metric.');
    tolerance = field_or(content, 'tolerance', 1e-12);
    for metric = twinbench.core.values.as_cells(expect.metrics)
        [key, expected] = deal(metric{1}.key, metric{1}.value);
        require(isKey(report.metrics, key), 'The report has no %s.', key);
        value = report.metrics(key);
        require(isequal(abs(value - expected) <= tolerance, true), ...
                '%s is %.17g; expected %.17g within %g.', key, value, expected, tolerance);
    end
    [notes, expected] = deal(note_counts(report.notes), note_counts(expect.notes));
    require(isequal(notes, expected), 'The notes are (%s); expected (%s).', notes, expected);
end

function require(condition, varargin)
    if ~condition
        error('twinbench:selftest:wrong', varargin{:});
    end
end

function pairs = option_pairs(folder, options)
    pairs = [fieldnames(options), struct2cell(options)]';
    for k = 1:size(pairs, 2)
        if endsWith(pairs{1, k}, {'_dir', '_file'})
            pairs{2, k} = fullfile(folder, pairs{2, k});
        end
    end
end

function counts = note_counts(notes)
    counts = sort(cellfun(@(note) sprintf('%s: %d', note.code, note.count), ...
                          twinbench.core.values.as_cells(notes), 'UniformOutput', false));
    counts = strjoin(counts, ', ');
end

function value = field_or(record, name, value)
    if isfield(record, name)
        value = record.(name);
    end
end
