function [data, options] = read(pred, gt, options, run)
    %READ Read a prediction and its ground truth. DATA has objects, and frames as LINE_UP has them.

    is_read = twinbench.pose.stereobj.is_truth(gt);
    if ~is_read
        folder = twinbench.pose.stereobj.models_folder(gt, options);
    end
    % The prediction comes first, since its form and split say which truth is needed.
    [poses, options] = twinbench.pose.stereobj.read_prediction(pred, options, run);
    [data.frames, truth] = twinbench.pose.stereobj.line_up(poses, gt, options, run);
    if is_read
        data.objects = twinbench.core.groups.take(gt.objects, ...
                                                  ismember(gt.objects.name, truth.classes));
    else
        data.objects = twinbench.pose.stereobj.read_objects(folder, truth.classes, ...
                                                            options.symmetric, run);
    end
    note_truth_units(data, run);
    options.split = truth.split;
    options.symmetric = cited_symmetric(data.objects);
end

function note_truth_units(data, run)
    widest_metres = 5;
    large = data.objects.diameter > widest_metres;
    far = twinbench.pose.stereobj.is_too_far(data.frames.gt, data.frames.object);
    large(data.frames.object(far)) = true;
    twinbench.pose.stereobj.note_classes(run, 'truth-millimetres', data.objects.name(large));
end

function symmetric = cited_symmetric(objects)
    % [] if the option changes nothing.
    entry = twinbench.core.catalog.entry('stereobj');
    symmetric = objects.name(objects.symmetric)';
    if isequal(objects.symmetric, ismember(objects.name, entry.data.symmetric))
        symmetric = [];
    elseif isempty(symmetric)
        symmetric = {'none'};
    end
end
