function folder = models_folder(gt, options)
    %MODELS_FOLDER The option objects_dir, or else the root's own folder of models.

    folder = options.objects_dir;
    if ~isempty(folder)
        return
    elseif ~ischar(gt) || isfile(gt)
        error('twinbench:stereobj:objects', ...
              'Give the option objects_dir, the folder of models, with this ground truth.');
    end
    folder = fullfile(gt, 'objects');
end
