classdef lineups
    %LINEUPS The systems of a table, whether they come as reports, a comparison or a ranking.
    %   A lineup is a struct of:
    %       names     a cell column, with one for each system
    %       settings  a cell row, such as protocols or levels; {''} where each report is a system
    %       reports   a cell of systems by settings, with [] where there is none
    %       keys      those of the default columns, as a cell row
    %       remarks   a cell column of lines

    methods (Static)

        function lineup = lineup_of(source, names)
            %LINEUP_OF The systems of anything that twinbench.tabulate takes.
            if isa(source, 'twinbench.Ranking')
                lineup = of_ranking(source, names);
            elseif isa(source, 'twinbench.Comparison')
                lineup = of_comparison(source, names);
            else
                [reports, names] = twinbench.analysis.naming.named_reports(source, names, 'tabulate:usage');
                if isempty(names)
                    names = twinbench.analysis.naming.default_names(reports);
                end
                lineup = of_reports(reports, names);
            end
        end

        function reports = scored(lineup)
            %SCORED All the reports that there are, system by system, as a cell row.
            reports = reshape(lineup.reports', 1, []);
            reports = reports(1, cellfun(@(report) isa(report, 'twinbench.Report'), reports));
        end

    end
end

function lineup = one_each(reports, names)
    keys = cellfun(@(report) report.column_keys(), reports, 'UniformOutput', false);
    lineup = struct('names', {names}, 'settings', {{''}}, 'reports', {reports}, ...
                    'keys', {twinbench.core.groups.unique_stable([keys{:}])'}, 'remarks', {cell(0, 1)});
end

function lineup = of_reports(reports, names)
    % Reports that have one name and were scored differently share a row.
    lineup = one_each(reports, names);
    contests = cellfun(@twinbench.analysis.pairing.contest_of, reports, 'UniformOutput', false);
    [systems, system] = twinbench.core.groups.unique_stable(names);
    [contests, contest] = twinbench.core.groups.unique_stable(contests);
    place = system + numel(systems) * (contest - 1);
    if numel(systems) < numel(reports) && numel(unique(place)) == numel(reports)
        lineup.names = systems;
        lineup.settings = setting_names(contests');
        lineup.reports = cell(numel(systems), numel(contests));
        lineup.reports(place) = reports;
    end
end

function names = setting_names(contests)
    % Name contests by what differs: the benchmark, if need be the options, then the truth.
    parts = regexp(contests, '\|', 'split');
    names = cellfun(@(each) differing(each(1), parts), parts, 'UniformOutput', false);
    if numel(unique(names)) < numel(names)
        names = cellfun(@(each) differing(each(1:end - 1), parts), parts, 'UniformOutput', false);
    end
    if numel(unique(names)) < numel(names)
        names = cellfun(@(each) differing(each, parts), parts, 'UniformOutput', false);
    end
end

function name = differing(own, parts)
    is_shared = true(size(own));
    for k = 1:numel(parts)
        is_shared = is_shared & ismember(own, parts{k});
    end
    name = strjoin(own(~is_shared), ', ');
end

function lineup = of_comparison(comparison, names)
    names = twinbench.analysis.naming.checked_names(names, 2, 'tabulate:usage');
    if isempty(names)
        names = twinbench.analysis.naming.system_names({comparison.a.source; comparison.b.source});
        if strcmp(names{:})
            names = {'A'; 'B'};
        end
    end
    lineup = one_each({comparison.a; comparison.b}, names);
    lineup.remarks = arrayfun(@(note) ['note ', note.code, ': ', note.message], comparison.notes(:), ...
                              'UniformOutput', false);
end

function lineup = of_ranking(ranking, names)
    names = twinbench.analysis.naming.checked_names(names, numel(ranking.rows), 'tabulate:usage');
    if isempty(names)
        paths = cellfun(@twinbench.core.paths.absolute, {ranking.rows.pred}', 'UniformOutput', false);
        names = twinbench.analysis.naming.system_names(paths);
    else
        names = names(ranking.places);
    end
    remarks = ranking.remarks(names);
    if ~isempty(ranking.ranked_by)
        remarks = [{['ranked by strict ', ranking.ranked_by]}; remarks];
    end
    lineup = struct('names', {names}, 'settings', {{'strict', 'published'}}, 'reports', {ranking.reports}, ...
                    'keys', {ranking.column_keys()}, 'remarks', {remarks});
end
