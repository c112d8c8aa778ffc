function tests = test_golden()
    % One test for each protocol of each shared/fixtures/<benchmark>/<case>/expected.json.
    % tests/python/test_golden.py reads the same files and describes their form.
    tests = struct('name', {}, 'body', {});
    for family = twinbench.core.paths.list_folder(testing.fixture())
        if isfolder(testing.fixture(family{1}))
            for name = twinbench.core.paths.list_folder(testing.fixture(family{1}))
                tests = [tests, tests_of_case([family{1}, '/', name{1}])]; %#ok<AGROW>
            end
        end
    end
end

function tests = tests_of_case(name)
    tests = struct('name', {}, 'body', {});
    file = testing.fixture(name, 'expected.json');
    if ~isfile(file)
        return
    end
    golden = twinbench.formats.json.read_json(file);
    for expect = twinbench.core.values.as_cells(golden.expect)
        body = @() check_case(fileparts(file), golden, expect{1});
        tests(end + 1) = struct('name', [name, '/', expect{1}.protocol], 'body', body); %#ok<AGROW>
    end
end

function check_case(folder, golden, expect)
    options = option_pairs(folder, field_or(golden, 'options', struct()));
    report = twinbench.evaluate(golden.benchmark, fullfile(folder, golden.pred), ...
                                fullfile(folder, golden.gt), ...
                                'protocol', expect.protocol, options{:});

    assert(~isempty(expect.metrics), 'testing:empty', 'A case must state at least one metric.');
    tolerance = field_or(golden, 'tolerance', 1e-12);
    for metric = twinbench.core.values.as_cells(expect.metrics)
        key = metric{1}.key;
        assert(isKey(report.metrics, key), 'testing:metric', 'The report has no %s.', key);
        testing.assert_close(report.metrics(key), metric{1}.value, tolerance, key);
    end
    testing.assert_equal(note_counts(report.notes), note_counts(expect.notes), 'notes');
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
