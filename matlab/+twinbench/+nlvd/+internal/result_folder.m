function folder = result_folder(root, dataset, title)
    %RESULT_FOLDER The folder <root>/results/<dataset>/<title>, without creating it.

    folder = fullfile(twinbench.nlvd.internal.toolbox_root(root), 'results', ...
                      twinbench.nlvd.internal.inner_path(dataset, 'dataset name'), ...
                      twinbench.nlvd.internal.inner_path(title, 'title'));
end
