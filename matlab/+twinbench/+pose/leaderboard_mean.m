function result = leaderboard_mean(reports)
    %LEADERBOARD_MEAN Average one method's BOP reports over their data sets, with no weights.
    %   RESULT = twinbench.pose.leaderboard_mean(REPORTS) takes a cell of reports, or of the paths of
    %   saved ones. Without an output it prints a table. RESULT is a struct:
    %
    %       task        'localization' or 'detection'
    %       protocol    'published' or 'strict'
    %       datasets    a cell row of the data sets that the mean covers, in alphabetical order
    %       signatures  their reports' signatures
    %       metrics     a containers.Map with the mean of each AR or AP that all of them have, and of
    %                   time_per_image, which is -1 if any of theirs is
    %       leaderboard 'BOP-Classic-Core' or 'BOP-H3' if this is that figure, else ''
    %       message     a sentence that names the data sets, and says why this is not such a figure
    %
    %   It is an error if the reports differ in task or protocol, repeat a data set, or share no AR or AP.
    %
    %   See also twinbench.evaluate, twinbench.load_report.

    if nargin < 1
        reports = {};
    end
    [reports, names] = opened(twinbench.core.values.plain_text(reports));
    each = @(getter) cellfun(getter, reports, 'UniformOutput', false);
    [tasks, protocols] = deal(unique(each(@task_of)), unique(each(@(report) report.protocol)));
    repeated = names(strcmp(names(1:end - 1), names(2:end)));
    keys = {'ar', 'ar_vsd', 'ar_mssd', 'ar_mspd', 'ap', 'ap_mssd', 'ap_mspd', 'ap_mssd_mm', 'time_per_image'};
    keys = keys(all(cell2mat(each(@(report) isKey(report.metrics, keys))'), 1));
    if ~isscalar(tasks) || ~isscalar(protocols)
        error('twinbench:bop:mean', 'The reports must all be of one task and one protocol.');
    elseif ~isempty(repeated)
        error('twinbench:bop:mean', 'There are several reports of %s. Give one for each data set.', ...
              repeated{1});
    elseif isscalar(keys)
        error('twinbench:bop:mean', 'The reports have no AR or AP in common. Score them by the same errors.');
    end

    scores = cell2mat(each(@(report) getfield(report.metrics_at(keys), 'values'))');
    means = mean(scores, 1);
    means(any(scores < 0, 1)) = -1;
    [leaderboard, verdict] = standing(reports, names, keys);
    found = struct('task', tasks{1}, 'protocol', protocols{1}, 'datasets', {names}, ...
                   'signatures', {each(@(report) report.signature)}, ...
                   'metrics', twinbench.core.values.as_map(keys, means), 'leaderboard', leaderboard, ...
                   'message', sprintf('This is the mean over %s. %s', strjoin(names, ', '), verdict));
    if nargout > 0
        result = found;
    else
        fprintf('%s\n\n', twinbench.core.layout.metrics_text(found.protocol, keys, means));
        fprintf('%s\n', found.message, found.signatures{:});
    end
end

function [reports, names] = opened(reports)
    % The reports and their data sets, as cell rows that are sorted by those.
    if isa(reports, 'twinbench.Report') && ~isscalar(reports)
        reports = num2cell(reports);
    elseif ~iscell(reports)
        reports = {reports};
    end
    is_path = cellfun('isclass', reports, 'char');
    reports(is_path) = cellfun(@twinbench.load_report, reports(is_path), 'UniformOutput', false);
    is_bop = @(report) isa(report, 'twinbench.Report') && strcmp(report.benchmark, 'bop');
    if isempty(reports) || ~all(cellfun(is_bop, reports(:)))
        error('twinbench:bop:mean', 'Give a list of BOP reports, or of the paths of saved ones.');
    end
    [names, order] = sort(cellfun(@(report) report.options.dataset, reports(:)', 'UniformOutput', false));
    reports = reshape(reports(order), 1, []);
end

function task = task_of(report)
    task = 'localization';
    if isfield(report.options, 'task')
        task = report.options.task;
    end
end

function [leaderboard, verdict] = standing(reports, names, keys)
    % The leaderboard whose figure the mean is, or '', and a sentence that says so.
    entry = twinbench.core.catalog.entry('bop');
    boards = entry.data.leaderboards;
    board = boards(arrayfun(@(listed) all(ismember(names, listed.datasets)), boards));
    leaderboard = '';
    if isempty(board)
        verdict = 'No leaderboard takes these data sets together.';
        return
    end
    absent = sort(board.datasets(~ismember(board.datasets, names)));
    changed = names(cellfun(@(report) is_changed(report.options), reports));
    if ~isempty(absent)
        reason = ['it lacks ', strjoin(absent(:)', ', ')];
    elseif ~strcmp(reports{1}.protocol, 'published')
        reason = 'the leaderboard''s protocol is published';
    elseif ~ismember(keys{1}, {'ar', 'ap'})
        reason = 'some of the task''s errors were left out';
    elseif ~isempty(changed)
        reason = [changed{1}, ' was scored on another split or with other options'];
    else
        [leaderboard, verdict] = deal(board.name, sprintf('It is the %s score.', board.name));
        return
    end
    verdict = sprintf('It is not the %s score: %s.', board.name, reason);
end

function answer = is_changed(options)
    harmless = {'task', 'errors', 'dataset', 'split', 'split_type', 'resample', 'ycb_auc'};
    is_usual = strcmp(options.split, 'test') && ...
        (~isfield(options, 'split_type') || strcmp(options.split_type, 'primesense'));
    answer = ~(is_usual && all(ismember(fieldnames(options), harmless)));
end
