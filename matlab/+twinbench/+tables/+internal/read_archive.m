function [members, kind] = read_archive(path, ending)
    %READ_ARCHIVE The files of a .tar.gz, .tgz, .tar or .zip. None is ever unpacked to disk.
    %   MEMBERS has the columns path and content (cells) and is_link, for the files whose names end
    %   in ENDING, in byte order. The letter case of the ending does not matter, hidden names and
    %   __MACOSX are left out, and a link is never followed. KIND, which is 'tar.gz', 'tar' or
    %   'zip', is told from the content.

    if ~isfile(path)
        error('twinbench:file:missing', 'There is no file or folder %s. Check the path.', path);
    end
    limit = twinbench.internal.limit('archive_bytes', 'ctdar');
    bytes = twinbench.tables.internal.read_at_most(path, limit);
    twinbench.tables.internal.archive.check_size(path, numel(bytes), 0);
    limit = min(limit, twinbench.internal.most_unpacked(numel(bytes)));
    mark = double([bytes(1:min(3, end)), 0, 0, 0]);
    wanted = @(name) is_wanted(name, ending);
    if all(mark(1:2) == [80 75]) && mark(3) <= 7
        kind = 'zip';
        members = twinbench.tables.internal.archive.zip_members(bytes, wanted, path, limit);
    else
        kind = 'tar';
        if all(mark(1:2) == [31 139])
            kind = 'tar.gz';
            bytes = twinbench.internal.inflate_gzip(bytes, path, limit);
        end
        members = twinbench.tables.internal.archive.tar_members(bytes, wanted, path);
    end
    [~, order] = sort(members.path);
    members = twinbench.internal.take(members, order);
end

function wanted = is_wanted(name, ending)
    lengths = diff([0, find(name == '/'), numel(name) + 1]) - 1;
    wanted = twinbench.tables.internal.has_ending({name}, ending) && ...
        ~any(twinbench.tables.internal.is_litter(mat2cell(name(name ~= '/'), 1, lengths)));
end
