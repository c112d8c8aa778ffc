function folder = scene_folder(root, dataset, scene)
    %SCENE_FOLDER Where a scene's files are.

    folder = fullfile(root, dataset.folder, sprintf('%06d', scene));
end
