classdef archives
    %ARCHIVES Read the files of a .tar.gz, .tgz, .tar or .zip in memory.

    methods (Static)

        function [members, kind] = read_archive(path, ending)
            %READ_ARCHIVE The files of a .tar.gz, .tgz, .tar or .zip. None is ever unpacked to disk.
            %   MEMBERS has the columns path and content (cells) and is_link, for the files whose names end
            %   in ENDING, in byte order. The letter case of the ending does not matter, hidden names and
            %   __MACOSX are left out, and a link is never followed. KIND, which is 'tar.gz', 'tar' or
            %   'zip', is told from the content.

            if ~isfile(path)
                error('twinbench:file:missing', 'There is no file or folder %s. Check the path.', path);
            end
            limit = twinbench.core.catalog.limit('archive_bytes');
            bytes = twinbench.formats.files.read_raw(path, limit);
            check_size(path, numel(bytes), 0);
            limit = min(limit, twinbench.formats.compression.most_unpacked(numel(bytes)));
            mark = double([bytes(1:min(3, end)), 0, 0, 0]);
            wanted = @(name) is_wanted(name, ending);
            if all(mark(1:2) == [80 75]) && mark(3) <= 7
                kind = 'zip';
                members = zip_members(bytes, wanted, path, limit);
            else
                kind = 'tar';
                if twinbench.formats.compression.is_gzip(bytes)
                    kind = 'tar.gz';
                    bytes = twinbench.formats.compression.inflate_gzip(bytes, path, limit);
                end
                members = tar_members(bytes, wanted, path);
            end
            [~, order] = sort(members.path);
            members = twinbench.core.groups.take(members, order);
        end

    end
end

function refuse_unless(sound, path)
    if ~sound
        error('twinbench:archive:damaged', ...
              ['%s is not a .tar.gz, .tar or .zip that can be read: it may be cut short, ', ...
               'encrypted or of another kind. Give the folder that holds the files.'], path);
    end
end

function wanted = is_wanted(name, ending)
    lengths = diff([0, find(name == '/'), numel(name) + 1]) - 1;
    wanted = twinbench.formats.folders.has_ending({name}, ending) && ...
        ~any(twinbench.formats.folders.is_litter(mat2cell(name(name ~= '/'), 1, lengths)));
end

function members = tar_members(bytes, wanted, path)
    % The members of a tar file, in ustar, GNU or pax form, whose names are WANTED.

    require = @(sound) refuse_unless(sound, path);
    found = cell(3, 0);
    long_name = [];
    seen = 0;
    at = 0;
    while true
        require(at + 512 <= numel(bytes));
        header = bytes(at + (1:512));
        if ~any(header)
            break
        end
        checked = double(header([1:148, 157:512]));
        require(any(octal(header(149:156)) == 256 + sum(checked) - [0, 256 * nnz(checked > 127)]));
        kind = char(header(157));
        count = octal(header(125:136)) * ~any(kind == '123456');
        require(at + 512 + count <= numel(bytes) && kind ~= 'S');
        content = bytes(at + 513:at + 512 + count);
        at = at + 512 * (1 + ceil(count / 512));

        if kind == 'L'
            long_name = up_to_nul(content);
        elseif kind == 'x'
            require(isempty(strfind(char(content), ' GNU.sparse.')));
            long_name = pax_path(content, long_name);
        elseif ~any(kind == 'gK')
            name = up_to_nul(header(1:100));
            if ~isempty(long_name)
                name = long_name;
            elseif header(346) && isequal(header(258:263), uint8([117 115 116 97 114 0]))
                name = [up_to_nul(header(346:500)), uint8('/'), name];
            end
            long_name = [];
            name = strrep(twinbench.core.interpreter.from_utf8(name), '\', '/');
            if kind ~= '5' && wanted(name)
                found(:, end + 1) = {name; content; ~any(header(157) == [0 48 55])}; %#ok<AGROW>
            end
            seen = seen + 1;
            check_size(path, 0, seen);
        end
    end
    members.path = found(1, :)';
    members.content = found(2, :)';
    members.is_link = reshape(logical([found{3, :}]), [], 1);
end

function value = octal(field)
    digits = double(up_to_nul(field));
    digits = digits(digits ~= 32) - 48;
    value = sum(digits .* 8.^(numel(digits) - 1:-1:0));
    if any(digits < 0 | digits > 7)
        value = NaN;
    end
end

function bytes = up_to_nul(bytes)
    bytes = bytes(1:find([bytes, 0] == 0, 1) - 1);
end

function name = pax_path(records, name)
    % Each record is 'LENGTH KEY=VALUE' and a newline.
    [first, last] = regexp(char(min(records, 127)), '(?m)^\d+ path=[^\n]*', 'once');
    if ~isempty(first)
        name = records(first + find(records(first:last) == 61, 1):last);
    end
end

function members = zip_members(bytes, wanted, path, limit)
    % The members of a zip file, stored or deflated, whose names are WANTED.
    %   Each is wrapped as a gzip member, so that one call inflates and checks them all. Together
    %   they may hold LIMIT bytes.

    require = @(sound) refuse_unless(sound, path);
    number = @(at, count) little_endian(bytes_at(bytes, at, count, path));
    [at, total] = directory(bytes, number, require);
    check_size(path, 0, total);

    members = struct('path', {cell(total, 1)}, 'is_link', false(total, 1));
    wrapped = cell(1, total);
    sizes = zeros(total, 1);
    for k = 1:total
        header = bytes_at(bytes, at, 46, path);
        require(isequal(header(1:4), uint8([80 75 1 2])));
        lengths = little_endian(reshape(header(29:34), 2, 3));
        name = strrep(twinbench.core.interpreter.from_utf8(bytes_at(bytes, at + 46, lengths(1), path)), ...
                      '\', '/');
        extra = bytes_at(bytes, at + 46 + lengths(1), lengths(2), path);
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
    members = twinbench.core.groups.take(members, kept);
    members.content = cell(0, 1);
    if any(kept)
        if sum(sizes) > limit
            error('twinbench:archive:size', '%s holds over %d MiB, the limit. Unpack it first.', ...
                  path, floor(limit / 2^20));
        end
        require(sum(cellfun(@(member) member.count, wrapped(kept))) <= numel(bytes));
        wrapped = cellfun(@(member) as_gzip(member, bytes, path), wrapped(kept), ...
                          'UniformOutput', false);
        inflated = twinbench.formats.compression.inflate_gzip([wrapped{:}], path, limit);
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
    blocks = {reshape(bytes_at(bytes, member.start, member.count, path), 1, [])};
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

function part = bytes_at(bytes, offset, count, path)
    refuse_unless(offset + count <= numel(bytes), path);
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

function check_size(path, bytes, members)
    % Refuse an archive of too many bytes or members.

    most_bytes = twinbench.core.catalog.limit('archive_bytes');
    most_members = twinbench.core.catalog.limit('archive_members');
    if bytes > most_bytes || members > most_members
        error('twinbench:archive:size', ...
              ['%s holds over %d MiB or %d files, the limit for an archive. Unpack it, and ', ...
               'give the folder.'], path, most_bytes / 2^20, most_members);
    end
end
