function bytes = read_file(path)
    %READ_FILE A file's bytes as they are, since XML names its own encoding, up to the limit.

    limit = twinbench.tables.internal.xml.most_bytes();
    bytes = twinbench.tables.internal.read_at_most(path, limit);
end
