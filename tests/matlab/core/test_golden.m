function tests = test_golden()
    % One test for each protocol of each shared/fixtures/<benchmark>/<case>/expected.json.
    tests = twinbench.diagnosis.golden.checks({});
end
