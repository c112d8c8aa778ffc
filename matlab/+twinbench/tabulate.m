function text = tabulate(reports, format, varargin)
    %TABULATE A table for a paper, with a row for each system and the signatures to cite.
    %   TEXT = twinbench.tabulate(REPORTS, FORMAT) takes a report, a cell of reports, a containers.Map
    %   of them by name, a comparison or a ranking. FORMAT is 'markdown' (the default), 'latex' (with
    %   booktabs), 'text' or 'csv'. The best of the values that compare is bold, and intervals show
    %   where there are any.
    %
    %   TEXT = twinbench.tabulate(REPORTS, FORMAT, NAME, VALUE) sets:
    %       'names'     a name for each system, in the order in which they were given. By default it
    %                   is what tells them apart: the name of the prediction or saved report, or of
    %                   its folder; the protocol; if need be, the options. Reports of one name,
    %                   scored differently, share a row
    %       'metrics'   the keys of the metrics; by default the headline, and those that options added
    %       'percent'   true shows shares in percent. Counts, times and errors stay as they are
    %       'decimals'  by default one with 'percent', else four, or in CSV all
    %       'by_group'  true gives a row to each object, class or split, and a column to each system,
    %                   and closes with the mean
    %
    %   See also twinbench.evaluate, twinbench.load_report, twinbench.compare, twinbench.sweep,
    %   twinbench.plot.

    given = twinbench.analysis.naming.own_options(varargin, {'names', 'metrics', 'percent', 'decimals', ...
                                                             'by_group'}, 'tabulate:usage');
    if nargin < 2
        format = [];
    end
    declared = struct('name', {'format', 'percent', 'decimals', 'by_group'}, ...
                      'type', {'text', 'boolean', 'integer', 'boolean'}, ...
                      'default', {'markdown', false, [], false}, 'min', {[], [], 0, []}, ...
                      'max', {[], [], 15, []}, 'environment', [], ...
                      'choices', {{'text', 'csv', 'markdown', 'latex'}, [], [], []});
    pairs = {'format', format, 'percent', given.percent, 'decimals', given.decimals, ...
             'by_group', given.by_group};
    chosen = twinbench.core.options.resolve_options(declared, pairs);
    metrics = twinbench.analysis.naming.texts_of(given.metrics);
    if ~iscellstr(metrics)
        twinbench.analysis.sheets.refuse('Give the metrics as text.');
    end
    if chosen.percent && isempty(chosen.decimals)
        chosen.decimals = 1;
    end
    sheet = sheet_of(reports, given.names, metrics, chosen.by_group, strcmp(chosen.format, 'csv'));
    write = str2func(['twinbench.analysis.typeset.as_', chosen.format]);
    text = write(sheet, chosen);
end

function sheet = sheet_of(source, names, metrics, by_group, is_csv)
    lineup = twinbench.analysis.lineups.lineup_of(source, names);
    is_ranking = isa(source, 'twinbench.Ranking');
    if by_group && ~isempty(twinbench.analysis.lineups.scored(lineup))
        if is_ranking && ~any(strncmp(metrics, 'published ', numel('published ')))
            % One column for each system, under the protocol that ranks them.
            metrics = regexprep(metrics, '^strict ', '', 'once');
            lineup.settings = {''};
            lineup.reports = lineup.reports(:, 1);
        end
        sheet = twinbench.analysis.group_sheets.by_group(lineup, metrics);
        return
    end
    % A script that reads a ranking counts on both protocols' columns.
    sheet = twinbench.analysis.sheets.by_system(lineup, metrics, is_csv && is_ranking);
    if isa(source, 'twinbench.Comparison')
        sheet = twinbench.analysis.sheets.with_differences(sheet, source);
    elseif is_ranking
        [sheet.before, sheet.after] = source.csv_columns();
        if ~isempty(names)
            sheet.before{2, 1} = lineup.names;
        end
    end
end
