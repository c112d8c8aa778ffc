function rare_branches()
    %RARE_BRANCHES Take those of MATLAB's branches that the suite does not, and try the shims.
    twinbench.formats.output.in_scratch_folder(@(folder) compile(folder));
    twinbench.formats.output.in_scratch_folder(@(folder) read_images(folder));
    announce_slow_unpacking();

    [~, first, place] = unique([5, 3, 5]);
    testing.assert_equal({first, place}, {[2; 1], [2; 1; 2]});
    [~, place] = ismember({'b', 'c'}, {'a', 'b', 'b'});
    testing.assert_equal(place, [2, 0]);
    testing.assert_equal(cumsum(int8([100, 100])), [100, 127]);
    testing.assert_equal(jsondecode('{"7": 1, "7": 2}'), struct('x7', 1, 'x7_1', 2));
end

function compile(folder)
    source = fullfile(folder, 'a.cpp');
    testing.write_file(source, 'extern "C" void mexFunction() {}');
    bytes = twinbench.kernels.compiler.compile_mex(source, 'empty');
    assert(any(strfind(char(bytes), 'mexFunction')));
    % This fails alike with and without nvcc.
    source = fullfile(folder, 'a.cu');
    testing.write_file(source, '#error');
    testing.assert_error(@() twinbench.kernels.compiler.compile_mex(source, 'empty'), ...
                         'twinbench:backend:build');
end

function read_images(folder)
    path = fullfile(folder, 'a.tif');
    imwrite(uint8([10, 20]), path, 'Alpha', uint8([0, 255]));
    testing.assert_equal(twinbench.formats.images.read_image(path), [10, 20]);
    % Its header is sound, but its pixels are not there.
    bytes = twinbench.formats.files.read_raw(testing.fixture('selftest', 'cut.jpg'));
    testing.write_file(path, bytes(1:strfind(char(bytes), char([255, 218])) + 1));
    testing.assert_error(@() twinbench.formats.images.read_image(path), 'twinbench:file:image');
end

function announce_slow_unpacking()
    chosen = getenv('TWINBENCH_BACKEND');
    restore = onCleanup(@() setenv('TWINBENCH_BACKEND', chosen));
    setenv('TWINBENCH_BACKEND', 'portable');
    warning('error', 'twinbench:archive:slow', 'local');
    testing.assert_error(@() twinbench.formats.compression.inflate_gzip(zeros(1, 2^23, 'uint8'), 'a.gz'), ...
                         'twinbench:archive:slow');
end
