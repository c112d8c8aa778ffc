function target = plot(report, target)
    %PLOT Draw a report's curves: precision against recall, or accuracy against a threshold.
    %   AX = twinbench.plot(REPORT) draws in a new figure, and twinbench.plot(REPORT, AX) in the
    %   given axes. The points are those of report.table('curves').
    %
    %   See also twinbench.evaluate.

    curves = report.table('curves');
    entry = twinbench.internal.catalog(report.benchmark);
    if nargin < 2
        target = axes('Parent', figure());
    end
    [names, curve] = twinbench.internal.unique_stable(curves.curve);
    colours = get(target, 'ColorOrder');
    styles = {'-', '--', ':'};
    drawn = zeros(size(names));
    for k = 1:numel(names)
        drawn(k) = line(curves.x(curve == k), curves.y(curve == k), 'Parent', target, ...
                        'Color', colours(mod(k - 1, end) + 1, :), 'LineWidth', 1.5, ...
                        'LineStyle', styles{mod(floor((k - 1) / size(colours, 1)), end) + 1});
    end
    set(target, 'YLim', [0, 1], 'XGrid', 'on', 'YGrid', 'on', 'Box', 'on');
    xlabel(target, entry.explain.x_label);
    ylabel(target, entry.explain.y_label);
    title(target, [report.benchmark, ', ', report.protocol]);
    if ~isempty(names)
        % Underscores in a class's name are not subscripts.
        set(legend(drawn, names, 'Location', 'eastoutside'), 'Interpreter', 'none');
    end
end
