function demo(root)
    %DEMO A tour of twinbench. It writes only to a temporary folder.
    %   DEMO runs a toy system on the synthetic sample and scores it.
    %
    %   DEMO(ROOT) uses the data in ROOT/annotations/vg_v1.
    %
    %   The calls that it makes are in +twinbench/+internal/+demo, one file per section.
    %
    %   See also nlvd_dataset, nlvd_test, twinbench.evaluate.

    if nargin < 1
        root = '';
    end
    sections = {@twinbench.internal.demo.nlvd, @twinbench.internal.demo.pose, ...
                @twinbench.internal.demo.bop, ...
                @twinbench.internal.demo.icdar13, @twinbench.internal.demo.ctdar, ...
                @twinbench.internal.demo.tablebank, @twinbench.internal.demo.html_tables};
    for k = 1:numel(sections)
        run_section(sections{k}, twinbench.internal.plain_text(root));
    end
end

function run_section(section, root)
    scratch = tempname();
    mkdir(scratch);
    remover = onCleanup(@() remove_folder(scratch));
    section(root, scratch);
end

function remove_folder(folder)
    if twinbench.internal.is_octave()
        confirm_recursive_rmdir(false, 'local');
    end
    rmdir(folder, 's');
end
