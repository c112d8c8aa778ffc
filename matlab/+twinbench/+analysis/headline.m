function keys = headline(report)
    %HEADLINE The keys of a report's headline metrics; its first key if its options leave none.

    entry = twinbench.internal.catalog(report.benchmark);
    keys = reshape(entry.headline(isKey(report.metrics, entry.headline)), 1, []);
    if isempty(keys)
        keys = report.ordered_keys(1);
    end
end
