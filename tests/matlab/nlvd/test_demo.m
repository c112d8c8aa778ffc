function tests = test_demo()
    tests = localfunctions();
end

function test_scores_a_root_and_writes_nothing_there()
    root = fullfile(twinbench.core.paths.shared_folder(), 'sample', 'nlvd');
    printed = evalc('demo(root)');
    testing.assert_equal(numel(strfind(printed, 'nlvd|protocol:strict|level:2')), 1);
    testing.assert_equal(twinbench.core.paths.list_folder(root), {'annotations'});
end

function test_the_sample_never_stands_in_for_missing_data()
    [root, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    testing.assert_error(@() demo(root), 'twinbench:nlvd:missingData');
end
