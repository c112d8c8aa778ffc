function truth = read_truth(gt, options, run)
    %READ_TRUTH Every class's poses and model, which READ takes in place of their files.
    %   A root is read for the option split, else for val.

    folder = twinbench.pose.stereobj.models_folder(gt, options);
    split = twinbench.core.options.with_defaults({options.split}, 'val');
    truth.poses = twinbench.pose.stereobj.read_true_poses(gt, [], split, options.labels_dir, run);
    truth.objects = twinbench.pose.stereobj.read_objects(folder, truth.poses.classes, ...
                                                         options.symmetric, run);
    truth.is_root = ischar(gt) && isfolder(gt);
end
