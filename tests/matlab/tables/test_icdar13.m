function tests = test_icdar13()
    tests = localfunctions();
end

function test_struct_arrays_score_as_their_files_do()
    [folder, cleanup] = testing.scratch_folder(); %#ok<ASGLU>
    spans = [0, 0, 0, 0; 0, 1, 0, 1; 0, 2, 0, 2];
    tables = struct('page', {1, 2}, 'spans', spans, 'texts', {{'a', '<b>', 'c'}, {'x', 'y', 'z'}});
    truth = struct('name', {'one', 'two'}, 'tables', {tables, tables(1)});
    results = struct('name', {'two', 'one'}, 'tables', {[], tables});
    twinbench.tables.write_icdar13(folder, results, 'str');
    for pred = {results, folder}
        report = twinbench.evaluate('icdar13', pred{1}, truth, 'task', 'str', 'protocol', 'strict');
        documents = report.table('documents');
        testing.assert_equal([documents.gt, documents.correct], [4, 4; 2, 0]);
    end
end

function test_a_pdf_alone_is_not_enough()
    regions = struct('name', 'page', 'regions', [1, 0, 0, 10, 10]);
    testing.assert_error(@() twinbench.evaluate('icdar13', regions, regions), ...
                         'twinbench:icdar13:noGlyphs');
end

function test_pixels_to_points()
    % At 144 dpi a pixel is half a point, and 1000 pixels make a page of 500 points.
    points = twinbench.tables.pixels_to_points(uint16([20, 100, 220, 300]), 144, 1000);
    testing.assert_equal(points, [10, 350, 110, 450]);
    testing.assert_error(@() twinbench.tables.pixels_to_points(points, 0, 1000), ...
                         'twinbench:icdar13:content');
end
