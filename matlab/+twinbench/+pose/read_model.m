function [points, faces] = read_model(path)
    %READ_MODEL Read an object's model from a .ply, .obj, .stl or .xyz file, which .gz may follow.
    %   [POINTS, FACES] = twinbench.pose.read_model(PATH) gives N x 3 POINTS in the file's order and
    %   unit, and M x 3 triangles as rows of POINTS, from 1; an .xyz file has none. The corners that
    %   an STL file repeats are one point each.
    %
    %   See also twinbench.pose.make_poses, twinbench.pose.add, twinbench.pose.vsd.

    if nargin < 1
        path = [];
    end
    [points, faces] = twinbench.kit.own_poses.read_model(twinbench.core.values.plain_text(path));
end
