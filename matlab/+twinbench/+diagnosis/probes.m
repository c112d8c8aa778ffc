classdef probes
    %PROBES Small checks of what twinbench needs from MATLAB or Octave, where the two may differ.

    methods (Static)

        function found = checks()
            %CHECKS A name and a handle called body for each probe, as a struct row.
            %   The body raises an error if the interpreter does not behave as needed.

            listed = {'MEX files that are built load', @() mex_files_load()
                      'UTF-8', @() utf8()
                      'UTF-16LE', @() encoding('UTF-16LE', [65 0, 233 0, 53 216 0 220])
                      'UTF-16BE', @() encoding('UTF-16BE', [0 65, 0 233, 216 53 220 0])
                      'UTF-32LE', @() encoding('UTF-32LE', [65 0 0 0, 233 0 0 0, 0 212 1 0])
                      'ids from field names', @() ids_from_names()
                      'sscanf rounds correctly', @() rounding()
                      'a repeated JSON key', @() in_scratch(@(folder) repeated_key(folder))
                      'a path with brackets and accents', @() in_scratch(@(folder) awkward_path(folder))
                      'an HDF5 store', @() store()
                      '16-bit PNG', @() expect(depth('depth.png'), uint16([1, 258; 4000, 65534]))
                      '16-bit TIFF', @() expect(depth('depth.tif'), uint16([1, 258; 4000, 65534]))
                      'floating-point TIFF', @() expect(depth('float.tif'), single([0.5, 258; 4000, 70000]))
                      'transparent PNG', @() expect(colour('transparent.png'), uint8([250, 240, 230]))
                      'transparent TIFF', @() expect(colour('transparent.tif'), uint8([250, 240, 230]))
                      'CMYK TIFF', @() expect(colour('cmyk.tif'), uint8([250, 240, 230]))
                      'CMYK JPEG', @() cmyk_jpeg()
                      'a cut-off JPEG is refused', @() cut_jpeg()
                      'gzip', @() gzip_file()
                      'inflate speed', @() inflate_speed()};
            found = struct('name', listed(:, 1)', 'body', listed(:, 2)');
        end

        function names = working_backends()
            %WORKING_BACKENDS The names of the back ends whose MEX files all load, after portable.

            names = {'portable'};
            for backend = {'native', 'cuda'}
                found = cellfun(@(kernel) twinbench.kernels.backends.load_mex(kernel, backend{1}), ...
                                twinbench.kernels.backends.mex_kernels(backend{1}), 'UniformOutput', false);
                if ~isempty(found) && all(cellfun(@(one) isempty(one.obstacle), found))
                    names{end + 1} = backend{1}; %#ok<AGROW>
                end
            end
        end

    end
end

function expect(actual, expected)
    if ~isequal(actual, expected) || ~strcmp(class(actual), class(expected))
        error('twinbench:selftest:wrong', 'Got %s; expected %s.', shown(actual), shown(expected));
    end
end

function text = shown(value)
    text = sprintf('%s [%s]', class(value), strtrim(sprintf('%.17g ', value(1:min(12, end)))));
end

function path = fixture(varargin)
    path = fullfile(twinbench.core.paths.shared_folder(), 'fixtures', varargin{:});
    twinbench.formats.files.require_file(path);
end

function in_scratch(work)
    twinbench.formats.output.in_scratch_folder(work);
end

function mex_files_load()
    kernels = twinbench.kernels.backends.mex_kernels('native');
    built = 0;
    for kernel = kernels
        target = twinbench.kernels.backends.mex_target(kernel{1}, 'native');
        if ~isempty(target.built)
            twinbench.kernels.backends.choose(kernel{1}, {'backend', 'native'});
            built = built + 1;
        end
    end
    fprintf('%d of %d are built', built, numel(kernels));
end

function [text, bytes] = three_letters()
    % A, e with an acute accent, and U+1D400, which takes two units of UTF-16.
    bytes = uint8([65, 195 169, 240 157 144 128]);
    text = twinbench.core.interpreter.from_utf8(bytes);
end

function utf8()
    [text, bytes] = three_letters();
    expect(twinbench.core.interpreter.to_utf8(text), bytes);
end

function encoding(name, bytes)
    expect(reshape(unicode2native(three_letters(), name), 1, []), uint8(bytes));
    expect(reshape(native2unicode(uint8(bytes), name), 1, []), three_letters());
end

function ids_from_names()
    expect(twinbench.scorers.nlvd.ids.ids_of(jsondecode('{"0": 1, "5": 1, "12": 1}')), [0; 5; 12]);
end

function rounding()
    values = sin((1:1000)') .* 10.^(mod((1:1000)', 21) - 10);
    expect(sscanf(sprintf('%.17g ', values), '%f'), values);
    % Just past the middle between two doubles, and exactly in it.
    expect(sscanf('9007199254740993.0001 9007199254740993', '%f'), 2^53 + [2; 0]);
end

function repeated_key(folder)
    path = fullfile(folder, 'a.json');
    twinbench.formats.output.write_whole(path, '{"7": 1, "7": 2}');
    values = struct2cell(twinbench.formats.json.read_json(path));
    expect([values{:}], 2);
end

function awkward_path(folder)
    name = ['run [1] ', three_letters()];
    path = fullfile(folder, name, 'a.txt');
    twinbench.formats.output.write_whole(path, 'old');
    twinbench.formats.output.write_whole(path, 'new');
    expect(twinbench.formats.files.read_raw(path), uint8('new'));
    expect(strjoin(twinbench.core.paths.list_folder(fileparts(path)), ' '), 'a.txt');
    twinbench.formats.output.remove_file(path);
    expect(isfile(path), false);
end

function store()
    root = fileparts(fixture('nlvd-api', 'README.md'));
    [stored, source] = deal(nlvd_dataset('store-v1', 'test', root), nlvd_dataset('vg_v1', 'test', root));
    expect(isequaln(stored.annotation(7), source.annotation(7)), true);
    expect(stored.test_text_ids(7, 2), source.test_text_ids(7, 2));
end

function values = depth(name)
    values = twinbench.scorers.bop.layout.read_depth(fixture('selftest', name));
end

function values = colour(name)
    % That of the first pixel, or empty for a page that cannot be read.
    pixels = twinbench.scorers.tablebank.lines.read_page(fixture('selftest', name));
    values = [];
    if ~isempty(pixels)
        values = reshape(pixels(1, 1, :), 1, []);
    end
end

function cmyk_jpeg()
    % Either answer is sound, where wrong colours would not be.
    try
        expect(abs(double(colour('cmyk.jpg')) - [250, 240, 230]) <= 2, true(1, 3));
        fprintf('read');
    catch failure
        if ~strcmp(failure.identifier, 'twinbench:file:cmyk')
            rethrow(failure);
        end
        fprintf('refused, with the reason');
    end
end

function cut_jpeg()
    % The decoder's warning is expected, so it is kept out of the report.
    read = @() expect(isempty(colour('cut.jpg')), true); %#ok<NASGU>
    evalc('read();');
end

function [packed, content] = numbers()
    packed = twinbench.formats.files.read_raw(fixture('selftest', 'numbers.gz'));
    content = uint8(sprintf('<cell id="%d"/>\n', (1:1000).^2));
end

function gzip_file()
    [packed, content] = numbers();
    expect(twinbench.formats.compression.inflate_gzip(packed, 'numbers.gz'), content);
end

function inflate_speed()
    % The inflater that MATLAB uses. Many rounds let its compiler warm up.
    [packed, content] = numbers();
    speeds = {};
    for backend = setdiff(twinbench.diagnosis.probes.working_backends(), {'cuda'})
        choice = twinbench.kernels.backends.choose('inflate', {'backend', backend{1}});
        rounds = 0;
        started = tic();
        while rounds == 0 || toc(started) < 0.3
            [inflated, sound] = twinbench.formats.compression.inflate_members(packed, Inf, choice);
            expect(inflated, content);
            expect(sound, true);
            rounds = rounds + 1;
        end
        speed = rounds * numel(content) / toc(started) / 1e6;
        speeds{end + 1} = sprintf('%s %.2f MB/s', backend{1}, speed); %#ok<AGROW>
    end
    fprintf('%s', strjoin(speeds, ', '));
end
