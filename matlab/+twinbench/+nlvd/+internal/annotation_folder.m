function folder = annotation_folder(root, dataset)
    %ANNOTATION_FOLDER The folder <root>/annotations/<dataset>, which must exist.

    folder = fullfile(twinbench.nlvd.internal.toolbox_root(root), 'annotations', ...
                      twinbench.nlvd.internal.inner_path(dataset, 'dataset name'));
    if ~isfolder(folder)
        message = ['There is no annotation folder %s. The root is the root argument, else ', ...
                   'TWINBENCH_ROOT, else the current folder if it has annotations/, else the ', ...
                   'checkout (in an installed copy, the current folder).'];
        twinbench.nlvd.internal.missing_data(message, folder);
    end
end
