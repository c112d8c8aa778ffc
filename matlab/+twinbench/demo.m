function demo(name, root)
    %DEMO Score toy systems on synthetic data. It writes only to a temporary folder.
    %   twinbench.demo gives a short tour.
    %
    %   twinbench.demo(NAME) works through one benchmark, such as 'coco', and twinbench.demo('all')
    %   through every one.
    %
    %   twinbench.demo(NAME, ROOT) gives NLVD's demo the data in ROOT/annotations/vg_v1.
    %   twinbench.demo(ROOT) is short for twinbench.demo('nlvd', ROOT).
    %
    %   The calls that it makes are in +twinbench/+demos, one file per section.
    %
    %   See also twinbench.benchmarks, twinbench.evaluate.

    sections = {'nlvd', 'nlvd'; 'refcoco', 'refcoco'; 'omnilabel', 'omnilabel'; 'stereobj', 'pose'
                'bop', 'bop'; 'icdar13', 'icdar13'; 'ctdar', 'ctdar'; 'tablebank', 'tablebank'
                'coco', 'coco'; 'teds', 'html_tables'; 'grits', 'html_tables'; 'doctables', 'doctables'};
    if nargin < 1
        name = '';
    end
    if nargin < 2
        root = '';
    end
    [name, root] = deal(twinbench.core.values.plain_text(name), twinbench.core.values.plain_text(root));
    if isempty(name)
        chosen = {'tour'};
    elseif strcmpi(name, 'all')
        chosen = twinbench.core.groups.unique_stable(sections(:, 2));
    elseif any(strcmpi(name, sections(:, 1)))
        chosen = sections(strcmpi(name, sections(:, 1)), 2);
    elseif nargin == 1 && ischar(name) && isfolder(name)
        [chosen, root] = deal({'nlvd'}, name);
    else
        error('twinbench:demo:name', 'Name a folder with annotations/vg_v1, or one of: all, %s.', ...
              strjoin(sections(:, 1)', ', '));
    end
    for k = 1:numel(chosen)
        section = str2func(['twinbench.demos.', chosen{k}]);
        twinbench.formats.output.in_scratch_folder(@(folder) section(root, folder));
    end
end
