function target = plot(report, target)
    %PLOT Draw a report's curves: precision against recall, or accuracy against a threshold.
    %   AX = twinbench.plot(REPORT) draws in a new figure, and twinbench.plot(REPORT, AX) in the
    %   given axes, beside any lines that they have. The points are those of
    %   report.table('curves').
    %
    %   See also twinbench.evaluate.

    curves = report.table('curves');
    entry = twinbench.core.catalog.entry(report.benchmark);
    [names, curve] = twinbench.core.groups.unique_stable(curves.curve);
    if nargin < 2
        target = axes('Parent', figure_for(numel(names)));
    end
    earlier = flipud(findobj(target, 'Type', 'line', '-not', 'DisplayName', ''));
    colours = get(target, 'ColorOrder');
    % Neighbouring curves differ in dash as well as in colour.
    styles = {'-', '--', ':', '-.'};
    most_dots = 12;
    drawn = cell(numel(names), 1);
    for k = 1:numel(names)
        before = numel(earlier) + k - 1;
        drawn{k} = line(curves.x(curve == k), curves.y(curve == k), 'Parent', target, ...
                        'Color', colours(mod(before, size(colours, 1)) + 1, :), ...
                        'LineStyle', styles{mod(before, numel(styles)) + 1}, ...
                        'LineWidth', 1.5, 'DisplayName', names{k});
        if nnz(curve == k) <= most_dots
            set(drawn{k}, 'Marker', '.', 'MarkerSize', 12);
        end
    end
    % The margin keeps a curve at 0 or 1 from hiding under the frame.
    set(target, 'YLim', [-0.02, 1.02], 'XGrid', 'on', 'YGrid', 'on', 'Box', 'on');
    xlabel(target, entry.explain.x_label);
    ylabel(target, entry.explain.y_label);
    title(target, [report.benchmark, ', ', report.protocol]);
    listed = vertcat(earlier, drawn{:});
    if ~isempty(listed)
        % Underscores in a class's name are not subscripts.
        key = legend(target, listed, cellstr(get(listed, 'DisplayName')), ...
                     'Location', 'eastoutside');
        set(key, 'Interpreter', 'none');
    end
end

function window = figure_for(curve_count)
    % The default size has no room for a long legend beside the axes.
    window = figure();
    place = get(window, 'Position');
    height = max(place(4), min(100 + 28 * curve_count, 1000));
    set(window, 'Position', [place(1), max(place(2) + place(4) - height, 1), height + 400, height]);
end
