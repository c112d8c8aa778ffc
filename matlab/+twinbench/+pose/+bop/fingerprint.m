function parts = fingerprint(data)
    %FINGERPRINT The targets, valid poses, cameras and models. Depth images are left out.

    [targets, scenes, objects] = deal(data.truth.targets, data.truth.scenes, data.truth.objects);
    points = cellfun(@(model) model.points, objects.model, 'UniformOutput', false);
    measures = [{scenes.pose, scenes.camera, objects.diameter}, ...
                reshape([points, objects.declared]', 1, [])];
    parts = [{targets.ids, targets.inst_count, scenes.target - 1}, ...
             cellfun(@(values) values * 1e6, measures, 'UniformOutput', false)];
end
