function parts = fingerprint(pairs)
    %FINGERPRINT As for every benchmark of HTML tables.

    parts = twinbench.kit.html_tables.fingerprint(pairs);
end
