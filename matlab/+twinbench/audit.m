function found = audit(benchmark, pred, gt, varargin)
    %AUDIT Find what each quirk of the published script is worth on this prediction.
    %   FOUND = twinbench.audit(BENCHMARK, PRED, GT, NAME, VALUE) takes the arguments of
    %   twinbench.evaluate, and reads the files once. FOUND displays as a table.
    %
    %   See also twinbench.QuirkEffects, twinbench.evaluate.

    if nargin < 3
        error('twinbench:evaluate:usage', 'Call twinbench.audit(benchmark, pred, gt, ...).');
    end
    [pred, gt] = twinbench.core.values.plain_text(pred, gt);
    reading = twinbench.engine.evaluation.read_inputs(benchmark, pred, gt, [varargin, {'bootstrap', 0}]);
    published = twinbench.engine.evaluation.make_report(reading, 'published');
    keys = published.headline();
    before = published.metrics_at(keys);
    items = published.table('items');

    quirks = reading.run.entry.quirks;
    labels = {quirks.group};
    labels(cellfun('isempty', labels)) = {quirks(cellfun('isempty', labels)).name};
    [~, group] = twinbench.core.groups.unique_stable(labels);
    effects = struct('name', cell(1, max([group; 0])), 'change', [], 'sentence', [], 'touched', []);
    advance = twinbench.core.progress.start('Switching quirks off', numel(effects));
    for k = 1:numel(effects)
        names = {quirks(group == k).name};
        without = twinbench.engine.evaluation.make_report(reading, 'published', names);
        after = without.metrics_at(before.keys);
        noted = published.notes(ismember({published.notes.code}, names));
        effects(k).name = strjoin(names, '+');
        effects(k).change = after.values - before.values;
        effects(k).sentence = strjoin({noted.message}, ' ');
        effects(k).touched = touched(items, without.table('items'));
        advance(1);
    end
    sizes = arrayfun(@(effect) max([abs(effect.change), 0]), effects);
    strict = twinbench.engine.evaluation.make_report(reading, 'strict');
    found = twinbench.QuirkEffects(published, before, ...
                                   strict.metrics_at(before.keys), ...
                                   effects(twinbench.kit.items.largest_first(sizes)));
end

function names = touched(before, after)
    fields = fieldnames(before);
    numeric = fields(~structfun(@iscell, before));
    [names, old, new] = twinbench.kit.items.side_by_side(before, after, numeric);
    names = names(any(abs(new - old) > twinbench.kit.items.noise(), 2), 1);
end
