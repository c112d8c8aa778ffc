function check_size(path, bytes, members)
    %CHECK_SIZE Refuse an archive of too many bytes or members.

    most_bytes = twinbench.internal.limit('archive_bytes', 'ctdar');
    most_members = twinbench.internal.limit('archive_members', 'ctdar');
    if bytes > most_bytes || members > most_members
        error('twinbench:archive:size', ...
              ['%s holds over %d MiB or %d files, the limit for an archive. Unpack it, and ', ...
               'give the folder.'], path, most_bytes / 2^20, most_members);
    end
end
