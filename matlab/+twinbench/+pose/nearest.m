function [indices, distances] = nearest(points, queries, varargin)
    %NEAREST The exact nearest point to each query.
    %   [INDICES, DISTANCES] = twinbench.pose.nearest(POINTS, QUERIES) takes N x 3 POINTS and
    %   M x 3 QUERIES, or both with 2 columns. INDICES are rows of POINTS, 1-based, and DISTANCES
    %   are Euclidean; both are M x 1. Among points that are equally near, back ends may return
    %   different ones.
    %
    %   [...] = twinbench.pose.nearest(..., NAME, VALUE) sets 'backend' or 'threads', as in
    %   twinbench.pose.add.
    %
    %   See also twinbench.pose.adds.

    [indices, distances] = twinbench.kit.poses.nearest(points, queries, varargin{:});
end
