function save_report(report, path)
    %SAVE_REPORT Write a report and all its tables but those that the catalog calls too large.
    %   Text is stored as UTF-8 bytes, since the interpreters and SciPy disagree about characters.

    entry = twinbench.internal.catalog(report.benchmark);
    builders = report.table_builders;
    if isfield(entry.explain, 'unsaved')
        builders = rmfield(builders, intersect(entry.explain.unsaved, fieldnames(builders)));
    end
    content.twinbench_format = 1;
    content.report = twinbench.internal.to_utf8(twinbench.to_json(report))';
    content.tables = structfun(@(build) structfun(@stored, build(), 'UniformOutput', false), ...
                               builders, 'UniformOutput', false);
    twinbench.internal.write_mat(path, content);
end

function column = stored(column)
    if ~iscell(column)
        return
    end
    lengths = cellfun('length', column(:));
    bytes = twinbench.internal.to_utf8([column{:}]);
    if numel(bytes) ~= sum(lengths)
        lengths = cellfun(@(text) numel(twinbench.internal.to_utf8(text)), column(:));
    end
    column = struct('utf8', bytes', 'lengths', lengths);
end
