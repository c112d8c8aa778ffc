function quirks = quirks_of(entry, protocol)
    %QUIRKS_OF The names of the switches that a protocol turns on.

    quirks = {};
    if strcmp(protocol, 'published')
        quirks = {entry.quirks.name};
    end
end
