function [keys, values] = reduce(items, options, ~)
    %REDUCE Each class's scores in percent, then their plain mean.

    metres = 0.1;
    share_of_diameter = 0.1;
    names = {'acc@0.1m', 'auc@0.1m', 'acc@0.1d', 'auc@0.1d', 'auc_ycb@0.1m'};
    classes = items.objects.name;
    values = zeros(5, numel(classes));
    for k = 1:numel(classes)
        errors = items.frames.error(items.frames.object == k);
        values(1:2, k) = accuracy_and_area(errors, metres);
        values(3:4, k) = accuracy_and_area(errors, share_of_diameter * items.objects.diameter(k));
        % That toolbox takes each step at its upper height, which adds up to one more strip.
        largest = max([0; errors(errors <= metres)]);
        values(5, k) = values(2, k) + 100 * largest / (metres * numel(errors));
    end
    shown = 1:4 + options.ycb_auc;
    values = [values(shown, :), mean(values(shown, :), 2)];
    keys = strcat(repmat([classes', {'mean'}], numel(shown), 1), {'/'}, ...
                  repmat(names(shown)', 1, size(values, 2)));
    keys = keys(:)';
    values = values(:)';
end

function scores = accuracy_and_area(errors, limit)
    below = errors(errors < limit);
    scores = 100 * [numel(below); sum((limit - below) / limit)] / numel(errors);
end
