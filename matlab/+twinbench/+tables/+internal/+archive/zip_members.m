function members = zip_members(bytes, wanted, path, limit)
    %ZIP_MEMBERS The members of a zip file, stored or deflated, whose names are WANTED.
    %   Each is wrapped as a gzip member, so that one call inflates and checks them all. Together
    %   they may hold LIMIT bytes.

    require = @(sound) twinbench.tables.internal.archive.require(sound, path);
    number = @(at, count) little_endian(slice(bytes, at, count, path));
    [at, total] = directory(bytes, number, require);
    twinbench.tables.internal.archive.check_size(path, 0, total);

    members = struct('path', {cell(total, 1)}, 'is_link', false(total, 1));
    wrapped = cell(1, total);
    sizes = zeros(total, 1);
    for k = 1:total
        header = slice(bytes, at, 46, path);
        require(isequal(header(1:4), uint8([80 75 1 2])));
        lengths = little_endian(reshape(header(29:34), 2, 3));
        name = strrep(twinbench.internal.from_utf8(slice(bytes, at + 46, lengths(1), path)), ...
                      '\', '/');
        extra = slice(bytes, at + 46 + lengths(1), lengths(2), path);
        at = at + 46 + sum(lengths);
        if ~wanted(name)
            continue
        end
        members.path{k} = name;
        members.is_link(k) = floor(double(header(42)) / 16) == 10;
        fields = widened(little_endian(reshape(header([25:28, 21:24, 43:46]), 4, 3)), extra);
        sizes(k) = fields(1);
        method = little_endian(header(11:12)');
        require(any(method == [0 8]) && ~bitget(header(9), 1) && number(fields(3), 4) == 67324752);
        start = fields(3) + 30 + number(fields(3) + 26, 2) + number(fields(3) + 28, 2);
        wrapped{k} = struct('stored', method == 0, 'start', start, 'count', fields(2), ...
                            'trailer', [header(17:20), bytes_of(sizes(k), 4)]);
    end
    kept = ~cellfun('isempty', wrapped);
    members = twinbench.internal.take(members, kept);
    members.content = cell(0, 1);
    if any(kept)
        if sum(sizes) > limit
            error('twinbench:archive:size', '%s holds over %d MiB, the limit. Unpack it first.', ...
                  path, floor(limit / 2^20));
        end
        require(sum(cellfun(@(member) member.count, wrapped(kept))) <= numel(bytes));
        wrapped = cellfun(@(member) as_gzip(member, bytes, path), wrapped(kept), ...
                          'UniformOutput', false);
        inflated = twinbench.internal.inflate_gzip([wrapped{:}], path, limit);
        require(numel(inflated) == sum(sizes));
        members.content = mat2cell(inflated, 1, sizes(kept))';
    end
end

function [at, total] = directory(bytes, number, require)
    % The offset of the list of members, and their number.
    tail = max(numel(bytes) - 65557, 0);
    ending = tail + max(strfind(char(bytes(tail + 1:end)), char([80 75 5 6]))) - 1;
    require(~isempty(ending));
    total = number(ending + 10, 2);
    at = number(ending + 16, 4);
    if ending >= 20 && number(ending - 20, 4) == 117853008
        zip64 = number(ending - 12, 8);
        total = number(zip64 + 32, 8);
        at = number(zip64 + 48, 8);
    end
end

function fields = widened(fields, extra)
    % Zip64 moves a size or offset to an extra field, and leaves all ones in its place.
    moved = fields == 2^32 - 1;
    while any(moved) && numel(extra) >= 4 + 8 * nnz(moved)
        head = little_endian(reshape(extra(1:4), 2, 2));
        if head(1) == 1
            fields(moved) = little_endian(reshape(extra(4 + (1:8 * nnz(moved))), 8, []));
            return
        end
        extra = extra(5 + head(2):end);
    end
end

function wrapped = as_gzip(member, bytes, path)
    blocks = {reshape(slice(bytes, member.start, member.count, path), 1, [])};
    if member.stored
        counts = [repmat(65535, 1, floor(member.count / 65535)), mod(member.count, 65535)];
        blocks = mat2cell(blocks{1}, 1, counts);
        for k = 1:numel(counts)
            blocks{k} = [uint8(k == numel(counts)), bytes_of(counts(k), 2), ...
                         bytes_of(65535 - counts(k), 2), blocks{k}];
        end
    end
    wrapped = [uint8([31 139 8 0 0 0 0 0 0 255]), blocks{:}, member.trailer];
end

function part = slice(bytes, offset, count, path)
    twinbench.tables.internal.archive.require(offset + count <= numel(bytes), path);
    part = bytes(offset + 1:offset + count);
end

function values = little_endian(bytes)
    % One number for each column, or for a single row.
    if isrow(bytes)
        bytes = bytes';
    end
    values = 256.^(0:size(bytes, 1) - 1) * double(bytes);
end

function bytes = bytes_of(value, count)
    bytes = uint8(mod(floor(value ./ 256.^(0:count - 1)), 256));
end
