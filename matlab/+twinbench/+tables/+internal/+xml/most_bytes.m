function limit = most_bytes()
    %MOST_BYTES The size of the largest XML file that is read.

    limit = 32 * 2^20;
end
