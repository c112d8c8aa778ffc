function parts = fingerprint(data)
    %FINGERPRINT The scored frames' names, their true poses and the models, in units of 1e-9.

    [codes, identity, names] = twinbench.pose.stereobj.coded(data.frames);
    [~, order] = sort(identity);
    scaled = cellfun(@(values) values * 1e9, [{data.frames.gt(order, :)}, data.objects.points'], ...
                     'UniformOutput', false);
    parts = [names, {codes(order, :) - 1}, scaled];
end
