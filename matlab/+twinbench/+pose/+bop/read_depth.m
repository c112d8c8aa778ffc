function values = read_depth(path)
    %READ_DEPTH The stored values. Eight bits would give a wrong score without any other sign.

    values = twinbench.formats.images.read_image(path);
    if ~ismatrix(values) || islogical(values) || isa(values, 'uint8')
        file = fopen(path, 'r');
        head = fread(file, [1, 26], 'uint8');
        fclose(file);
        if numel(head) < 26 || ~isequal(head([2:4, 25:26]), [double('PNG'), 16, 0])
            error('twinbench:bop:depth', ...
                  '%s is not a 16-bit grey image. Use the data set''s own depth images.', path);
        end
        error('twinbench:bop:depth', ...
              ['%s has 16 bits, but IMREAD cut it to 8. Use an Octave whose GraphicsMagick ', ...
               'has a quantum depth of 16, such as Debian''s.'], path);
    elseif ~isa(values, 'uint16') && ~all(isfinite(values(:)) & values(:) >= 0)
        error('twinbench:bop:depth', '%s has negative or non-finite depths. Unknown is 0.', path);
    end
end
