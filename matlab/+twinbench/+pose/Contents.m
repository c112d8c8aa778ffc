% POSE Pose errors, BOP's mean over data sets, and StereOBJ-1M submissions.
% Call each name with its package, as in twinbench.pose.add, and ask for help in the same way.
%
% Errors of poses
%   add               - The mean distance between each point's predicted and true place.
%   adds              - ADD-S: the mean distance to the nearest predicted point.
%   mssd              - The largest distance between a point's two places, at the best symmetry.
%   mspd              - The same between their projections.
%   vsd               - The share of the visible surface on which two poses disagree.
%   projection_error  - The mean distance between each point's two projections.
%   rotation_error    - The angle between two rotations.
%   translation_error - The distance between two translations.
%
% Models and poses
%   read_model        - An object's points and triangles from a PLY, OBJ, STL or XYZ file.
%   make_poses        - Poses from matrices, quaternions or rotation vectors, and translations.
%   diameter          - The largest distance between two points.
%   nearest           - The nearest point to each query.
%   symmetries        - An object's symmetries as poses.
%
% BOP
%   leaderboard_mean  - The mean of one method's reports over their data sets.
%
% StereOBJ-1M submissions
%   write_submission  - Write poses as JSON.
%   merge_submissions - Join single-class files into one.
%
% See also twinbench.Contents, twinbench.evaluate, twinbench.describe.
