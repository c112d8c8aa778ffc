function most_bytes = check_size(path, bytes, members)
    %CHECK_SIZE Refuse an archive of too many bytes or members, and return the limit on bytes.

    most_bytes = 256 * 2^20;
    most_members = 100000;
    if bytes > most_bytes || members > most_members
        error('twinbench:archive:size', ...
              ['%s holds over %d MiB or %d files, the limit for an archive. Unpack it, and ', ...
               'give the folder.'], path, most_bytes / 2^20, most_members);
    end
end
