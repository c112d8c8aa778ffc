function members = tar_members(bytes, wanted, path)
    %TAR_MEMBERS The members of a tar file, in ustar, GNU or pax form, whose names are WANTED.

    require = @(sound) twinbench.tables.internal.archive.require(sound, path);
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
            name = strrep(twinbench.internal.from_utf8(name), '\', '/');
            if kind ~= '5' && wanted(name)
                found(:, end + 1) = {name; content; ~any(header(157) == [0 48 55])}; %#ok<AGROW>
            end
            seen = seen + 1;
            twinbench.tables.internal.archive.check_size(path, 0, seen);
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
