function points = checked_points(points, name, widths, least)
    %CHECKED_POINTS At least LEAST points with one of WIDTHS columns, as N x 3 doubles.

    if ~isnumeric(points) || ~isreal(points)
        error('twinbench:pose:points', '%s must be a matrix of real numbers.', name);
    end
    if ~ismatrix(points) || ~any(size(points, 2) == widths) || size(points, 1) < least
        wanted = strjoin(arrayfun(@(width) sprintf('N x %d', width), widths, ...
                                  'UniformOutput', false), ' or ');
        error('twinbench:pose:points', '%s must be %s%s, a row for each point, not %s.', ...
              name, wanted, repmat(' with N >= 1', 1, least), mat2str(size(points)));
    end
    points = full(double(points));
    % Beyond this, the square of a posed coordinate could overflow.
    bad = find(~all(abs(points) <= 1e70, 2), 1);
    if ~isempty(bad)
        error('twinbench:pose:points', '%s(%d, :) is %s. Coordinates must be within +-1e70.', ...
              name, bad, mat2str(points(bad, :)));
    end
    points = [points, zeros(size(points, 1), 3 - size(points, 2))];
end
