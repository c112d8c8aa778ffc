function root = toolbox_root(root)
    %TOOLBOX_ROOT The folder that holds annotations/, images/ and results/.
    %   It is ROOT, else TWINBENCH_ROOT, else the current folder if it has annotations/, else the
    %   checkout; an installed copy has none, and keeps to the current folder. The path is absolute,
    %   so that it outlives a change of the current folder.

    if nargin < 1
        root = [];
    end
    root = twinbench.core.values.plain_text(root);
    if isempty(root)
        root = getenv('TWINBENCH_ROOT');
    end
    [~, checkout] = twinbench.core.paths.shared_folder();
    if ~isempty(root)
        root = twinbench.nlvd.internal.absolute_path(root);
    elseif isempty(checkout) || isfolder(fullfile(pwd(), 'annotations'))
        root = pwd();
    else
        root = checkout;
    end
end
