function tests = test_store()
    % The sample of a version-1 store gives what the JSON that it was packed from gives.
    tests = localfunctions();
end

function test_version_1_sample()
    stored = nlvd_dataset('store-v1', 'test', testing.fixture('nlvd-api'));
    source = nlvd_dataset('vg_v1', 'test', testing.fixture('nlvd-api'));
    for image = [20, 7, 9]
        testing.assert_equal(stored.annotation(image), source.annotation(image));
        for level = 0:2
            testing.assert_equal(stored.test_text_ids(image, level), ...
                                 source.test_text_ids(image, level));
        end
    end
    for name = {'split_ids', 'im2rid', 'rid2r', 'tid2p', 'level1', 'level2'}
        testing.assert_equal(stored.(name{1}), source.(name{1}));
    end
    for unknown = {0, 13, 2^40, 'cup'}
        testing.assert_error(@() stored.text_id_to_phrase(unknown), 'twinbench:nlvd:unknownText');
    end
end
