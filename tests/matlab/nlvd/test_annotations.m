function tests = test_annotations()
    % The forms of the annotation folder, and the toolbox folder around it.
    tests = localfunctions();
end

function content = stored(name)
    path = testing.fixture('nlvd-api', 'annotations', 'vg_v1', [name, '.json']);
    content = twinbench.formats.json.read_json(path);
end

function test_unsplit_json_gives_each_subset()
    folder = testing.fixture('nlvd-api', 'annotations', 'unsplit');
    for subset = {'train', 'test', 'unused'}
        testing.assert_equal(twinbench.scorers.nlvd.annotations.load_regions(folder, subset{1}), ...
                             stored([subset{1}, '_region_description']));
    end
    empty = twinbench.scorers.nlvd.annotations.load_regions(folder, 'val');
    testing.assert_equal(numel(fieldnames(empty.im2rid)), 0);
end

function test_a_folder_of_mat_files_alone()
    [root, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    folder = fullfile(root, 'annotations', 'vg_v1');
    mkdir(folder);
    region_description = stored('test_region_description');
    im2p = stored('level2_im2p');
    save(fullfile(folder, 'test_region_description.mat'), 'region_description', '-v7');
    save(fullfile(folder, 'level2_im2p.mat'), 'im2p', '-v7');
    dataset = nlvd_dataset('vg_v1', 'test', root);
    testing.assert_equal(dataset.image_ids_in_subset(), [7; 9; 20]);
    testing.assert_equal(dataset.rid2r, region_description.rid2r);
    testing.assert_equal(dataset.level2, im2p);
    testing.assert_error(@() dataset.test_text_ids(7, 1), 'twinbench:nlvd:missingData');
end

function test_slices_of_slices_are_joined_and_looked_up_by_index()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    expected = stored('train_region_description');
    saved.train_im2rid = {[1; 2; 3]};
    saved.train_im2rid_index = struct('x4', 1);
    saved.train_tid2p = {'a chair .'; 'a red cup .'};
    saved.train_tid2p_index = struct('x3', 2, 'x8', 1);
    saved.a1 = {expected.rid2r.x3};
    saved.a2 = {expected.rid2r.x1};
    saved.b = {expected.rid2r.x2};
    saved.train_rid2r_index = struct('x1', 2, 'x2', 3, 'x3', 1);
    saved.sv_ = struct('name', {'train_rid2r', 'a'}, 'size', {[3, 1], [2, 1]}, ...
                       'var', {{'a', 'b'}, {'a1', 'a2'}});
    save('-v7', fullfile(folder, 'train_region_description.mat'), '-struct', 'saved');
    testing.assert_equal(twinbench.scorers.nlvd.annotations.load_regions(folder, 'train'), expected);
end

function test_the_argument_wins_over_the_environment()
    original = getenv('TWINBENCH_ROOT');
    restore = onCleanup(@() setenv('TWINBENCH_ROOT', original));
    setenv('TWINBENCH_ROOT', 'set');
    testing.assert_equal(twinbench.nlvd.toolbox.toolbox_root(), fullfile(pwd(), 'set'));
    testing.assert_equal(twinbench.nlvd.toolbox.toolbox_root('given'), fullfile(pwd(), 'given'));
end
