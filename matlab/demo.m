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
    sections = {@twinbench.demos.nlvd, @twinbench.demos.pose, ...
                @twinbench.demos.bop, ...
                @twinbench.demos.icdar13, @twinbench.demos.ctdar, ...
                @twinbench.demos.tablebank, @twinbench.demos.html_tables};
    for k = 1:numel(sections)
        run_section(sections{k}, twinbench.core.values.plain_text(root));
    end
end

function run_section(section, root)
    scratch = tempname();
    mkdir(scratch);
    remover = onCleanup(@() remove_folder(scratch));
    section(root, scratch);
end

function remove_folder(folder)
    if twinbench.core.interpreter.is_octave()
        confirm_recursive_rmdir(false, 'local');
    end
    rmdir(folder, 's');
end
