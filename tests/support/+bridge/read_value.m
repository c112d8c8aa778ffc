function value = read_value(file)
    %READ_VALUE Read one value in the form that wire.py writes.
    name = read_text(file);
    shape = fread(file, [1, read_count(file)], 'uint32');
    switch name
        case 'char'
            value = read_text(file);
        case 'cell'
            value = cell(shape);
            for k = 1:numel(value)
                value{k} = bridge.read_value(file);
            end
        case 'struct'
            value = struct();
            for k = 1:read_count(file)
                field = read_text(file);
                value.(field) = bridge.read_value(file);
            end
        case 'logical'
            value = reshape(fread(file, prod(shape), 'uint8') > 0, shape);
        otherwise
            value = reshape(cast(fread(file, prod(shape), ['*', name]), name), shape);
    end
end

function count = read_count(file)
    count = fread(file, 1, 'uint32');
end

function text = read_text(file)
    bytes = fread(file, [1, read_count(file)], '*uint8');
    if isempty(bytes)
        text = '';
    else
        text = native2unicode(bytes, 'UTF-8');
    end
end
