classdef group_sheets
    %GROUP_SHEETS The numbers of a table with a row for each object, class or split, and systems as columns.

    methods (Static)

        function sheet = by_group(lineup, metrics)
            %BY_GROUP A sheet with a row for each group, and their mean.
            [places, asked] = twinbench.analysis.sheets.chosen_columns(lineup, metrics);
            if isempty(places)
                places = 1:numel(lineup.settings);
            end
            systems = systems_of(lineup, unique(places));
            facts = shared_facts(systems);
            keys = keys_of(systems, asked, lineup.keys);
            systems = with_shared_labels(systems);
            labels = twinbench.core.groups.unique_stable(vertcat(systems.labels));
            has = arrayfun(@(one) ismember(bare(keys), one.keys), systems', 'UniformOutput', false);
            has = vertcat(has{:});
            % A system that has none of the metrics still shows, with dashes.
            [owner, metric] = find(has | ~any(has, 2));
            [headings, cells] = deal(cell(1, numel(owner)));
            quoted = cell(0, 2);
            for k = 1:numel(owner)
                [one, key] = deal(systems(owner(k)), keys{metric(k)});
                headings{k} = twinbench.analysis.sheets.joined(one.name, bare(key));
                [cells{k}, overall] = column_of(one, key, labels);
                if ~isempty(overall)
                    words = [headings{k}, ', as the benchmark gives it overall:'];
                    quoted(end + 1, :) = {words, overall}; %#ok<AGROW>
                end
            end
            labels{end + 1, 1} = closing_label(facts, quoted);

            names = {systems.name};
            caption = cell(0, 1);
            if isscalar(keys)
                [headings, caption] = deal(names, keys);
            elseif isscalar(systems)
                [headings, caption] = deal(bare(keys), names);
            end
            caption = cellfun(@(what) [bare(what), ' by ', facts.noun], caption, 'UniformOutput', false);
            shown = struct('names', {names'}, 'reports', {{systems.report}'}, 'remarks', {lineup.remarks});
            signatures = arrayfun(@(one) repmat({one.report.signature}, size(labels)), systems, ...
                                  'UniformOutput', false);
            sheet = struct('corner', facts.noun, 'headings', {headings}, ...
                           'labels', {labels}, 'cells', [cells{:}], 'closing', 1, ...
                           'footnotes', {[caption; twinbench.analysis.sheets.footnotes(shown)]}, ...
                           'before', {{facts.noun; labels}}, ...
                           'after', {[strcat(names, {' signature'}); signatures]}, 'quoted', {quoted});
        end

    end
end

function keys = bare(keys)
    % A key such as mean/auc is over all groups what hammer/auc is for one.
    keys = regexprep(keys, '^mean/', '', 'once');
end

function label = closing_label(facts, quoted)
    if isfield(facts, 'closing')
        label = facts.closing;
    elseif isempty(quoted)
        label = 'mean';
    else
        label = 'mean (unweighted)';
    end
end

function facts = facts_of(report)
    facts = twinbench.core.metric_keys.paper(twinbench.core.catalog.entry(report.benchmark));
    facts = facts.groups;
    if isempty(facts)
        twinbench.analysis.sheets.refuse('The entry of %s names no groups to make rows of.', ...
                                         report.benchmark);
    end
end

function facts = shared_facts(systems)
    facts = facts_of(systems(1).report);
    for one = systems
        own = facts_of(one.report);
        if ~strcmp(own.noun, facts.noun)
            twinbench.analysis.sheets.refuse('Rows cannot be both by %s and by %s. Make two tables.', ...
                                             facts.noun, own.noun);
        end
    end
end

function systems = with_shared_labels(systems)
    % An id such as obj1 is one group only within a ground truth, whose reports may not name it.
    contests = arrayfun(@(one) twinbench.analysis.pairing.contest_of(one.report), systems, ...
                        'UniformOutput', false);
    truths = regexprep(contests, '^.*\|', '');
    for k = 1:numel(systems)
        alike = systems(strcmp(truths, truths{k}));
        [ids, labels] = deal(vertcat(alike.ids), vertcat(alike.labels));
        named = find(~strcmp(ids, labels));
        [is_named, place] = ismember(systems(k).ids, ids(named));
        systems(k).labels(is_named) = labels(named(place(is_named)));
    end
end

function systems = systems_of(lineup, places)
    systems = {};
    for k = places
        for row = 1:numel(lineup.names)
            name = lineup.names{row};
            if ~isscalar(places)
                name = twinbench.analysis.sheets.joined(name, lineup.settings{k});
            end
            if isa(lineup.reports{row, k}, 'twinbench.Report')
                systems{end + 1} = system_of(name, lineup.reports{row, k}); %#ok<AGROW>
            end
        end
    end
    if isempty(systems)
        twinbench.analysis.sheets.refuse('Nothing was scored as %s.', lineup.settings{places(1)});
    end
    systems = [systems{:}];
end

function found = system_of(name, report)
    % Its values are groups by keys.
    facts = facts_of(report);
    content = report.table(facts.table);
    headings = fieldnames(content);
    if isfield(facts, 'count')
        content = twinbench.core.groups.take(content, content.(facts.count) ~= 0);
    end
    if isfield(facts, 'pooled') && numel(content.(headings{1})) > 1
        content = twinbench.core.groups.take(content, ~strcmp(content.(headings{1}), facts.pooled));
    end
    [ids, labels] = deal(content.(headings{1}));
    if isfield(facts, 'label') && isfield(content, facts.label)
        is_named = ~cellfun('isempty', content.(facts.label));
        labels(is_named) = content.(facts.label)(is_named);
    end
    if isfield(facts, 'keys')
        [keys, values, is_present] = from_table(content, numel(ids), facts, report);
    else
        [keys, values, is_present] = from_metrics(ids, report);
    end
    values(~isfinite(values)) = NaN;
    found = struct('name', name, 'report', {report}, 'ids', {ids(is_present, 1)}, ...
                   'labels', {labels(is_present, 1)}, 'keys', {keys}, 'values', values(is_present, :));
end

function [keys, values, is_present] = from_table(content, count, facts, report)
    [keys, names] = deal(facts.keys');
    if isfield(facts, 'columns')
        names = facts.columns';
    end
    % A column of another name is this metric only if the options gave the report one.
    is_there = isfield(content, names) & (strcmp(keys, names) | ismember(keys, report.ordered_keys));
    keys = keys(1, is_there);
    values = cellfun(@(name) double(content.(name)), names(is_there), 'UniformOutput', false);
    values = [zeros(count, 0), values{:}];
    is_present = repmat(any(is_there), count, 1);
end

function [keys, values, is_present] = from_metrics(ids, report)
    [is_own, group] = ismember(regexprep(report.ordered_keys, '(^|/)[^/]*$', '', 'once'), ids);
    if ~any(is_own)
        % The only group has no keys of its own.
        is_present = repmat(isscalar(ids), size(ids));
        keys = report.ordered_keys(1, repmat(isscalar(ids), size(report.ordered_keys)));
        values = repmat(report.ordered_values(1:numel(keys)), numel(ids), 1);
        return
    end
    [keys, key] = twinbench.core.groups.unique_stable(regexprep(report.ordered_keys(is_own), '^.*/', ''));
    keys = keys';
    values = NaN(numel(ids), numel(keys));
    values(group(is_own) + numel(ids) * (key' - 1)) = report.ordered_values(is_own);
    is_present = ismember((1:numel(ids))', group);
end

function keys = keys_of(systems, asked, defaults)
    % Several systems get their first metric and those that options ask for; one gets all.
    known = [cell(1, 0), systems.keys];
    keys = asked;
    if isempty(asked)
        for one = systems
            own = defaults(1, ismember(bare(defaults), one.keys));
            if ~isscalar(systems) && ~isempty(own)
                entry = twinbench.core.catalog.entry(one.report.benchmark);
                own = [own(1), twinbench.core.metric_keys.added(entry, one.report.options, own)];
            end
            keys = [keys, own]; %#ok<AGROW>
        end
    end
    if isempty(keys)
        keys = defaults(1);
    end
    keys = twinbench.core.groups.unique_stable(keys)';
    absent = keys(~ismember(bare(keys), known));
    if ~isempty(absent)
        choice = '';
        if ~isempty(known)
            choice = [' Choose from: ', strjoin(twinbench.core.groups.unique_stable(known)', ', '), '.'];
        end
        twinbench.analysis.sheets.refuse('There is no %s for each group.%s', absent{1}, choice);
    end
end

function [cells, other] = column_of(one, key, labels)
    % The cells and their mean; then the benchmark's own figure, if that is another.
    values = NaN(size(labels));
    is_key = strcmp(bare(key), one.keys);
    if any(is_key)
        [~, place] = ismember(one.labels, labels);
        values(place) = one.values(:, is_key);
    end
    facts = twinbench.core.metric_keys.paper(twinbench.core.catalog.entry(one.report.benchmark));
    values(ismember(values, facts.undefined)) = NaN;
    if ~isKey(one.report.metrics, key) && isKey(one.report.metrics, ['mean/', key])
        key = ['mean/', key];
    end
    overall = twinbench.analysis.sheets.cells_of(one.report, {key});
    cells = struct('value', num2cell(values), 'ends', [NaN, NaN], 'percent', overall.percent, ...
                   'sense', overall.sense, 'rivals', strcat({[overall.rivals, '|']}, labels), ...
                   'role', 'score', 'stand_in', NaN);
    % CUMSUM adds in order, as Python does here.
    sums = cumsum([0; values(isfinite(values))]);
    average = sums(end) / nnz(isfinite(values));
    [closing, other] = deal(overall, []);
    is_overall = abs(average - overall.value) < twinbench.kit.items.noise();
    if ~is_overall && ~isfield(facts.groups, 'closing')
        closing.value = average;
        closing.ends = [NaN, NaN];
        closing.stand_in = NaN;
        if isfinite(average) && isfinite(overall.value)
            other = overall;
        end
    end
    cells = [cells; closing];
end
