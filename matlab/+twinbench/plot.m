function target = plot(reports, varargin)
    %PLOT Draw reports' curves: precision against recall, or accuracy against a threshold.
    %   AX = twinbench.plot(REPORT) draws the points of report.table('curves') in a new figure.
    %
    %   AX = twinbench.plot(REPORTS) takes a cell of reports of one benchmark, a containers.Map of
    %   them by name, or what twinbench.compare returns. Each report has its own colour, and each
    %   curve its own dash.
    %
    %   twinbench.plot(REPORTS, AX) draws in the given axes, beside any lines that they have.
    %
    %   twinbench.plot(..., NAME, VALUE) sets:
    %       'names'   a name for each report in the legend; by default as in twinbench.tabulate
    %       'curves'  the names of the curves to draw; for several reports, at most four. By default
    %                 all or, if that is too many, the first
    %
    %   Example:
    %       twinbench.plot({baseline, ours}, 'names', {'Baseline', 'Ours'}, 'curves', 'IoU > 0.5');
    %
    %   See also twinbench.evaluate, twinbench.compare, twinbench.tabulate.

    if nargin < 1
        reports = {};
    end
    target = [];
    if ~isempty(varargin) && ~ischar(twinbench.core.values.plain_text(varargin{1}))
        [target, varargin] = deal(varargin{1}, varargin(2:end));
    end
    given = twinbench.analysis.naming.own_options(varargin, {'names', 'curves'}, 'plot:usage');
    [reports, names] = reports_of(reports, given.names);
    tables = cellfun(@(report) report.table('curves'), reports, 'UniformOutput', false);
    [chosen, remark] = chosen_curves(tables, twinbench.analysis.naming.texts_of(given.curves));
    lines = lines_of(tables, chosen, names);
    if isempty(target)
        target = axes('Parent', figure_for(numel(lines)));
    elseif ~isscalar(target) || ~isgraphics(target, 'axes')
        refuse('After the reports come axes or options. Give several reports in one cell.');
    end
    listed = draw(target, lines, numel(reports));

    entry = twinbench.core.catalog.entry(reports{1}.benchmark);
    % The margin keeps a curve at 0 or 1 from hiding under the frame.
    set(target, 'YLim', [-0.02, 1.02], 'XGrid', 'on', 'YGrid', 'on', 'Box', 'on');
    xlabel(target, entry.explain.x_label);
    ylabel(target, entry.explain.y_label);
    protocols = unique(cellfun(@(report) report.protocol, reports', 'UniformOutput', false));
    % Underscores in a name are not subscripts.
    title(target, [entry.name, ', ', strjoin(protocols, ' and '), remark], 'Interpreter', 'none');
    if ~isempty(listed)
        key = legend(target, listed, cellstr(get(listed, 'DisplayName')), ...
                     'Location', 'eastoutside');
        set(key, 'Interpreter', 'none');
    end
end

function [reports, names] = reports_of(reports, names)
    if isa(reports, 'twinbench.Comparison')
        reports = {reports.a, reports.b};
        if isempty(names) && strcmp(reports{1}.source, reports{2}.source)
            names = {'A', 'B'};
        end
    end
    [reports, names] = twinbench.analysis.naming.named_reports(reports, names, 'plot:usage');
    other = find(cellfun(@(report) ~strcmp(report.benchmark, reports{1}.benchmark), reports), 1);
    if ~isempty(other)
        refuse('Plot one benchmark at a time; these are of %s and %s.', ...
               reports{1}.benchmark, reports{other}.benchmark);
    elseif isempty(names) && numel(reports) > 1
        names = twinbench.analysis.naming.default_names(reports);
    end
end

function [chosen, remark] = chosen_curves(tables, asked)
    % REMARK is what the title must say of the curves that are left out unasked.
    known = cellfun(@(content) reshape(content.curve, [], 1), tables, 'UniformOutput', false);
    chosen = twinbench.core.groups.unique_stable(vertcat(known{:}));
    unknown = find(~cellfun(@(name) ischar(name) && any(strcmp(name, chosen)), asked), 1);
    if ~isempty(unknown)
        refuse('There is no curve %s. Choose from: %s.', ...
               twinbench.core.values.describe(asked{unknown}), strjoin(chosen', ', '));
    elseif ~isempty(asked)
        chosen = twinbench.core.groups.unique_stable(asked);
    end
    remark = '';
    if isscalar(tables) || numel(chosen) <= numel(dashes())
        return
    elseif ~isempty(asked)
        refuse('Choose at most %d curves of several reports, one for each dash.', numel(dashes()));
    end
    remark = sprintf(' (1 of %d curves)', numel(chosen));
    chosen = chosen(1);
end

function lines = lines_of(tables, chosen, names)
    lines = struct('label', {}, 'report', {}, 'curve', {}, 'x', {}, 'y', {});
    for report = 1:numel(tables)
        for curve = 1:numel(chosen)
            label = chosen{curve};
            here = strcmp(tables{report}.curve, label);
            if ~isempty(names)
                label = [names{report}, ': ', label]; %#ok<AGROW>
            end
            if any(here)
                lines(end + 1) = struct('label', label, 'report', report, 'curve', curve, ...
                                        'x', tables{report}.x(here), ...
                                        'y', tables{report}.y(here)); %#ok<AGROW>
            end
        end
    end
end

function listed = draw(target, lines, report_count)
    % LISTED is the lines for the legend: the earlier ones, then these.
    earlier = flipud(findobj(target, 'Type', 'line', '-not', 'DisplayName', ''));
    [colours, styles] = deal(get(target, 'ColorOrder'), dashes());
    if report_count > 1 && numel(earlier) + report_count > size(colours, 1)
        colours = 0.85 * hsv(numel(earlier) + report_count);
    end
    most_dots = 12;
    drawn = cell(numel(lines), 1);
    for k = 1:numel(lines)
        % One report's neighbouring curves differ in dash as well as in colour.
        [colour, dash] = deal(numel(earlier) + k);
        if report_count > 1
            [colour, dash] = deal(numel(earlier) + lines(k).report, lines(k).curve);
        end
        style = styles{mod(dash - 1, numel(styles)) + 1};
        % Dots as thin as the other lines are hard to see.
        width = 1.5 + strcmp(style, ':');
        drawn{k} = line(lines(k).x, lines(k).y, 'Parent', target, ...
                        'Color', colours(mod(colour - 1, size(colours, 1)) + 1, :), ...
                        'LineStyle', style, 'LineWidth', width, 'DisplayName', lines(k).label);
        if numel(lines(k).x) <= most_dots
            set(drawn{k}, 'Marker', '.', 'MarkerSize', 12);
        end
    end
    listed = vertcat(earlier, drawn{:});
end

function styles = dashes()
    styles = {'-', '--', ':', '-.'};
end

function window = figure_for(line_count)
    % The default size has no room for a long legend beside the axes.
    window = figure();
    place = get(window, 'Position');
    height = max(place(4), min(100 + 28 * line_count, 1000));
    set(window, 'Position', [place(1), max(place(2) + place(4) - height, 1), height + 400, height]);
end

function refuse(varargin)
    error('twinbench:plot:usage', varargin{:});
end
