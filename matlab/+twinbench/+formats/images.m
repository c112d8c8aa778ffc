classdef images
    %IMAGES The one way in for images.

    methods (Static)

        function [pixels, palette] = read_image(path)
            %READ_IMAGE An image as IMREAD gives it. Its size is checked from the header, before decoding.
            %   The errors are twinbench:file:image for a missing or damaged file, and
            %   twinbench:limit:image. In Octave, a pure black and white image is logical.

            most = twinbench.core.catalog.limit('image_pixels');
            try
                % IMREAD alone would go on to search the load path, or take the name for an address.
                assert(isfile(path));
                fits = pixel_count(path) <= most;
                if fits
                    lastwarn('');
                    [pixels, palette] = imread(path);
                    % Octave only warns of some damage to a PNG's pixels, and gives wrong ones.
                    assert(isempty(strfind(lastwarn(), 'IDAT:')));
                end
            catch
                error('twinbench:file:image', 'Cannot read %s as an image.', path);
            end
            if ~fits
                error('twinbench:limit:image', '%s has over %d pixels, which is the limit.', path, most);
            end
        end

    end
end

function count = pixel_count(path)
    file = fopen(path, 'r');
    head = fread(file, [1, 24], 'uint8');
    fclose(file);
    if numel(head) == 24 && isequal(head([1:4, 13:16]), [137, double('PNGIHDR')])
        count = prod(256.^(3:-1:0) * reshape(head(17:24), 4, 2));
    elseif twinbench.core.interpreter.is_octave()
        % Octave's IMFINFO decodes the whole image; this is how its IMREAD reads the header.
        header = feval('__magick_ping__', path, 1);
        count = header.('rows') * header.('columns');
    else
        header = imfinfo(path);
        count = header(1).Width * header(1).Height;
    end
end
