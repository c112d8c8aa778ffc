function demo(root)
    %DEMO A tour of twinbench. It writes only to a temporary folder.
    %   DEMO runs a toy system on the synthetic sample and scores it.
    %
    %   DEMO(ROOT) uses the data in ROOT/annotations/vg_v1.
    %
    %   The calls that it makes are in +twinbench/+demos, one file per section.
    %
    %   See also nlvd_dataset, nlvd_test, twinbench.evaluate.

    if nargin < 1
        root = '';
    end
    sections = {@twinbench.demos.nlvd, @twinbench.demos.refcoco, ...
                @twinbench.demos.omnilabel, ...
                @twinbench.demos.pose, ...
                @twinbench.demos.bop, ...
                @twinbench.demos.icdar13, @twinbench.demos.ctdar, ...
                @twinbench.demos.tablebank, @twinbench.demos.coco, @twinbench.demos.html_tables, ...
                @twinbench.demos.doctables};
    root = twinbench.core.values.plain_text(root);
    for k = 1:numel(sections)
        twinbench.formats.output.in_scratch_folder(@(folder) sections{k}(root, folder));
    end
end
