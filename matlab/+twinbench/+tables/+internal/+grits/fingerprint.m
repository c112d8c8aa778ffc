function parts = fingerprint(pairs)
    %FINGERPRINT As for every benchmark of HTML tables.

    parts = twinbench.tables.internal.html.fingerprint(pairs);
end
