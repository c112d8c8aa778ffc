function check_size(bytes, source)
    %CHECK_SIZE Refuse an XML file of too many bytes.

    limit = twinbench.internal.limit('xml_bytes', 'ctdar');
    if bytes > limit
        error('twinbench:xml:size', '%s is over %d MiB, the limit for one XML file.', ...
              source, limit / 2^20);
    end
end
