classdef contract
    %CONTRACT The functions that make a benchmark, and what passes between them.
    %   They are static methods, and RUN is a twinbench.core.Run.
    %
    %       truth = read_truth(gt, run)
    %       data = read(pred, run)          data.answered marks the true items that have an answer
    %       parts = fingerprint(data)       the ground truth, sorted and scaled, for the signature
    %       scored = score(data, run)
    %       metrics = reduce(sums, run)     SUMS has each part summed over the items, and their
    %                                       count, with a row for each resample
    %
    %   SCORED is a struct with a row for each true item, answered or not: item (its name), score
    %   (0 to 1) and parts (a struct of the columns to sum). It may have unit (the name of each
    %   item's independent unit) and detail (anything). Item, score and unit may each be a function
    %   that builds the column. METRICS is an n-by-2 cell of keys and values; NaN is undefined.
    %
    %   These are optional. With a resampler, reduce may be left out.
    %
    %       check(data, run)                      finds the faults that only scoring would meet
    %       metrics = more_metrics(scored, run)   follow those of reduce, with no interval from it
    %       tables = report(scored, run)          a struct of functions that build tables
    %       score = resampler(table, keys, run)   from weights, as resamples by units, to resamples by
    %                                             keys; TABLE(NAME) gives a table of the report
    %       export(scored, metrics, run)          writes the published tool's own files

    methods (Static)

        function found = methods_in(classes)
            %METHODS_IN A struct of the steps in a cell of CLASSES, with [] for each that they leave out.
            names = {'read_truth', 'read', 'fingerprint', 'score', 'reduce', ...
                     'check', 'more_metrics', 'report', 'resampler', 'export'};
            found = cell2struct(cell(size(names)), names, 2);
            for class_name = classes
                for name = names(ismember(names, method_names(class_name{1})))
                    found.(name{1}) = str2func([class_name{1}, '.', name{1}]);
                end
            end
        end

        function column = built(column)
            %BUILT A column of SCORED, which is built now if that was put off.
            if isa(column, 'function_handle')
                column = column();
            end
            column = column(:);
        end

        function items = scored_items(scored)
            %SCORED_ITEMS The table items: each item's name, score and parts.
            items.item = twinbench.core.contract.built(scored.item);
            items.score = double(twinbench.core.contract.built(scored.score));
            parts = structfun(@(part) part(:), scored.parts, 'UniformOutput', false);
            items = twinbench.core.values.with_fields(items, parts);
        end

        function units = by_unit(scored)
            %BY_UNIT The table units: each unit's parts and, where items are grouped, their count.
            if ~isfield(scored, 'unit')
                names = struct('unit', {twinbench.core.contract.built(scored.item)});
                parts = structfun(@(part) part(:), scored.parts, 'UniformOutput', false);
                units = twinbench.core.values.with_fields(names, parts);
                return
            end
            [names, unit] = twinbench.core.groups.unique_stable(twinbench.core.contract.built(scored.unit));
            sum_of = @(part) twinbench.core.groups.sum_by(unit, part, numel(names));
            sums = structfun(sum_of, scored.parts, 'UniformOutput', false);
            units = twinbench.core.values.with_fields(struct('unit', {names}), sums);
            units.count = sum_of(1);
        end

    end
end

function names = method_names(class_name)
    names = {};
    description = meta.class.fromName(class_name);
    if ~isempty(description)
        names = cellfun(@(method) method.Name, twinbench.core.values.as_cells(description.MethodList), ...
                        'UniformOutput', false);
    end
end
