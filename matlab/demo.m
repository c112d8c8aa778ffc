function demo(root)
    %DEMO Every documented NLVD call, and a toy system scored on each benchmark.
    %   DEMO uses synthetic data, and writes only to a temporary folder.
    %
    %   DEMO(ROOT) gives NLVD the data in ROOT/annotations/vg_v1.
    %
    %   For a short tour, or one benchmark alone, call twinbench.demo.
    %
    %   See also twinbench.demo, nlvd_dataset, nlvd_test, twinbench.evaluate.

    if nargin < 1
        root = '';
    end
    twinbench.demo('all', root);
end
