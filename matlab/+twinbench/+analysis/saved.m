classdef saved
    %SAVED Reports with their tables in a MAT file, which both languages read and write.

    methods (Static)

        function save_report(report, path)
            %SAVE_REPORT Write a report and all its tables but those that the catalog calls too large.
            %   Text is stored as UTF-8 bytes, since the interpreters and SciPy disagree about characters.

            entry = twinbench.core.catalog.entry(report.benchmark);
            builders = report.table_builders;
            if isfield(entry.explain, 'unsaved')
                builders = rmfield(builders, intersect(entry.explain.unsaved, fieldnames(builders)));
            end
            content.twinbench_format = 1;
            content.report = twinbench.core.interpreter.to_utf8(twinbench.to_json(report))';
            stored_table = @(build) structfun(@(column) stored(column), build(), 'UniformOutput', false);
            content.tables = structfun(stored_table, builders, 'UniformOutput', false);
            twinbench.formats.output.write_mat(path, content);
        end

    end
end

function column = stored(column)
    if ~iscell(column)
        return
    end
    lengths = cellfun('length', column(:));
    bytes = twinbench.core.interpreter.to_utf8([column{:}]);
    if numel(bytes) ~= sum(lengths)
        lengths = cellfun(@(text) numel(twinbench.core.interpreter.to_utf8(text)), column(:));
    end
    column = struct('utf8', bytes', 'lengths', lengths);
end
