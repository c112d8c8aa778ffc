function header = matlab_imfinfo(path)
    %MATLAB_IMFINFO Octave's decodes the pixels, so here only a small, sound image has its ColorType.
    extent = twinbench.formats.magick.stated_size(path);
    header = struct('Height', extent(1), 'Width', extent(2), 'ColorType', '');
    if prod(extent) <= 2^20
        evalc('header.ColorType = imfinfo(path)(1).ColorType;', '');
    end
end
