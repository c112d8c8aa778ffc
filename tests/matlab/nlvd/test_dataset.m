function tests = test_dataset()
    % nlvd_dataset on the three test images of the fixture.
    tests = localfunctions();
end

function dataset = open_subset(subset)
    dataset = nlvd_dataset([], subset, 'root', testing.fixture('nlvd-api'));
end

function test_annotation_is_one_based_and_keeps_further_fields()
    dataset = open_subset('test');
    content = dataset.annotation(7);
    testing.assert_equal(size(content.regions), [3, 1]);
    testing.assert_equal([content.regions.x; content.regions.y], [-1, 1, 31; 1, 5, 32]);
    testing.assert_equal({content.regions.source}, {'drawn', [], []});
    testing.assert_equal(content.regions(2).phrase, 'a red cup .');
    testing.assert_equal(content.image_path, '7.jpg');
    testing.assert_equal(dataset.rid2r.x501.x, 0);
    content = dataset.annotation(9);
    testing.assert_equal(size(content.regions), [0, 1]);
end

function test_images_queries_and_phrases()
    dataset = open_subset('test');
    testing.assert_equal(dataset.image_ids_in_subset(), [20; 7; 9]);
    testing.assert_equal(dataset.test_text_ids(7), [12; 3; 3]);
    testing.assert_equal(dataset.test_text_ids(int32(7), 1), [3; 12; 40]);
    testing.assert_equal(dataset.test_text_ids(7, 2), [3; 12; 40; 41]);
    testing.assert_equal(dataset.test_text_ids(9, 1), zeros(0, 1));
    testing.assert_equal(dataset.level1.x20, 12);
    testing.assert_equal(dataset.text_id_to_phrase([40, 3]), {'a dog .'; 'a red cup .'});
    testing.assert_equal(dataset.text_id_to_phrase([]), []);
end

function test_levels_exist_for_test_only()
    dataset = open_subset([]);
    testing.assert_equal(dataset.subset_name, 'train');
    testing.assert_equal(dataset.level1, []);
    testing.assert_error(@() dataset.test_text_ids(4, 1), 'twinbench:nlvd:testOnly');
end

function test_errors()
    dataset = open_subset('test');
    testing.assert_error(@() dataset.annotation(4), 'twinbench:nlvd:unknownImage');
    testing.assert_error(@() dataset.test_text_ids(4, 2), 'twinbench:nlvd:unknownImage');
    testing.assert_error(@() dataset.test_text_ids(7, 3), 'twinbench:nlvd:level');
    testing.assert_error(@() dataset.text_id_to_phrase([3, 8]), 'twinbench:nlvd:unknownText');
    testing.assert_error(@() dataset.create_test('../x'), 'twinbench:nlvd:folderName');
    testing.assert_error(@() open_subset('unused'), 'twinbench:nlvd:subset');
    testing.assert_error(@() open_subset('tset'), 'twinbench:nlvd:missingData');
end
