function [errors, limits, skipped] = judged(data, name, quirks)
    %JUDGED An error as it is compared with its thresholds, and those, as MATCH takes them.
    %   SKIPPED marks the pairs that the toolkit takes to be far apart, by their origins alone.

    usual_width = 640;
    te_limits = [50, 5];
    te_limit = te_limits(1 + any(strcmp('te-units', quirks)));
    diameter = data.truth.objects.diameter(data.truth.object(data.pairs.target, 1), 1);
    skipped = false(size(diameter));
    if strcmp(name, 'rete')
        errors = cat(4, data.errors.re, data.errors.te);
        limits = cat(4, 5, te_limit);
        return
    end
    errors = data.errors.(name);
    switch name
        case 'vsd'
            limits = twinbench.kit.surface.shares();
            [pred, gt] = deal(data.pairs.pred(:, 4:4:12), data.pairs.gt(:, 4:4:12));
            apart = sqrt(sum((pred(:, 1:2) ./ pred(:, 3) - gt(:, 1:2) ./ gt(:, 3)).^2, 2));
            overlaps = apart < diameter / 2 .* (1 ./ pred(:, 3) + 1 ./ gt(:, 3));
            skipped = ~overlaps | pred(:, 3) == 0 | gt(:, 3) == 0;
        case 'mspd'
            limits = 5:5:50;
            errors = usual_width / data.truth.dataset.width * errors;
        case {'proj', 're'}
            limits = 5;
        case 'te'
            limits = te_limit;
        otherwise
            limits = 0.1;
            if strcmp(name, 'mssd')
                limits = twinbench.kit.surface.shares();
            end
            errors = errors ./ diameter;
            skipped = ~(data.errors.te < diameter);
    end
    limits = reshape(limits, 1, 1, []);
    if any(strcmp('far-origin', quirks))
        errors(skipped, :) = Inf;
    end
end
