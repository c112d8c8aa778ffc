function write_value(file, value)
    %WRITE_VALUE Write one value in the form that wire.py reads.
    if ischar(value) && size(value, 1) <= 1
        write_header(file, 'char', [1, 1]);
        write_texts(file, {value});
    elseif ischar(value)
        bridge.write_value(file, num2cell(value, 2));
    elseif islogical(value)
        write_header(file, 'logical', size(value));
        fwrite(file, full(value), 'uint8');
    elseif isnumeric(value) && isreal(value)
        write_header(file, class(value), size(value));
        fwrite(file, full(value), class(value));
    elseif iscellstr(value) && all(cellfun('size', value(:), 1) <= 1)
        % A table's column of texts goes in one piece, since a call for each is slow.
        write_header(file, 'texts', size(value));
        write_texts(file, value(:)');
    elseif iscell(value)
        write_header(file, 'cell', size(value));
        for k = 1:numel(value)
            bridge.write_value(file, value{k});
        end
    elseif isa(value, 'containers.Map')
        write_pairs(file, keys(value), values(value));
    elseif isstruct(value) && isscalar(value)
        write_pairs(file, fieldnames(value), struct2cell(value));
    elseif isstruct(value)
        bridge.write_value(file, num2cell(value));
    elseif isobject(value)
        names = properties(value);
        write_pairs(file, names, cellfun(@(name) value.(name), names, 'UniformOutput', false));
    else
        error('bridge:value', 'This %s has no Python form.', class(value));
    end
end

function write_pairs(file, names, items)
    write_header(file, 'struct', [1, 1]);
    fwrite(file, numel(names), 'uint32');
    for k = 1:numel(names)
        bridge.write_value(file, names{k});
        bridge.write_value(file, items{k});
    end
end

function write_header(file, name, shape)
    write_texts(file, {name});
    fwrite(file, [numel(shape), shape], 'uint32');
end

function write_texts(file, texts)
    % Octave's chars are UTF-8 already, and converting them would fail on a stray byte.
    filled = ~cellfun('isempty', texts);
    if ~exist('OCTAVE_VERSION', 'builtin')
        texts(filled) = cellfun(@(text) unicode2native(text, 'UTF-8'), texts(filled), ...
                                'UniformOutput', false);
    end
    fwrite(file, cellfun('prodofsize', texts), 'uint32');
    fwrite(file, uint8([texts{filled}]), 'uint8');
end
