classdef outside
    %OUTSIDE Load a benchmark from outside twinbench, and check what its functions return.
    %   No test of ours covers its code, and a column of the wrong length would give a wrong score.

    methods (Static)

        function found = outside_steps(entry)
            %OUTSIDE_STEPS The static methods in the entry's MATLAB file, as STEPS_OF gives them.
            file = fullfile(fileparts(entry.file), entry.matlab);
            found = twinbench.core.contract.methods_in({class_on_path(file, entry)});
            required = {'read_truth', 'read', 'fingerprint', 'score', 'reduce'};
            for step = required(1:end - ~isempty(found.resampler))
                if isempty(found.(step{1}))
                    error('twinbench:register:module', '%s needs a static method %s.', file, step{1});
                end
            end
            [read_step, score_step] = deal(found.read, found.score);
            found.read = @(pred, run) checked_data(read_step(pred, run));
            found.score = @(data, run) checked_scores(score_step(data, run));
            for step = {'fingerprint', 'reduce', 'more_metrics'}
                found.(step{1}) = with_plain_text(found.(step{1}));
            end
            if ~isempty(found.report)
                report_step = found.report;
                found.report = @(scored, run) structfun(@(build) with_plain_text(build), ...
                                                        report_step(scored, run), 'UniformOutput', false);
            end
        end

    end
end

function plain = with_plain_text(work)
    plain = work;
    if isa(work, 'function_handle')
        plain = @(varargin) twinbench.core.values.plain_text(work(varargin{:}));
    end
end

function name = class_on_path(file, entry)
    [folder, name, extension] = fileparts(file);
    if ~isfile(file) || ~strcmp(extension, '.m')
        error('twinbench:register:module', ...
              '%s needs "matlab": the path of a .m file, from its own folder.', entry.file);
    end
    % ADDPATH is slow, and a run comes here several times.
    if ~any(strcmp(folder, strsplit(path, pathsep)))
        addpath(folder);
    end
    % A class is found by its name alone. Contents are compared, since one path has many spellings.
    in_use = which(name);
    if ~isfile(in_use) || ~strcmp(fileread(in_use), fileread(file))
        error('twinbench:register:module', ...
              'The name %s already means %s. Give %s another, or start a new session.', name, in_use, file);
    end
end

function data = checked_data(data)
    has_field = isfield(data, 'answered') || (isobject(data) && isprop(data, 'answered'));
    if ~has_field || ~islogical(data.answered) || nnz(size(data.answered) > 1) > 1
        error('twinbench:contract:data', ...
              'What read returns needs answered: true or false for each true item.');
    end
end

function scored = checked_scores(scored)
    scored.item = as_names(scored.item);
    item_count = numel(scored.item);
    if isfield(scored, 'unit') && isempty(scored.unit)
        scored = rmfield(scored, 'unit');
    elseif isfield(scored, 'unit')
        scored.unit = as_names(scored.unit);
        if numel(scored.unit) ~= item_count
            error('twinbench:contract:scored', 'The unit needs one name for each item, %d in all.', ...
                  item_count);
        end
    end
    for name = reshape(fieldnames(scored.parts), 1, [])
        if ismember(name{1}, {'count', 'item', 'score', 'unit'})
            error('twinbench:contract:scored', 'A part may not be named %s.', name{1});
        end
        require_numbers(['part ', name{1}], scored.parts.(name{1}), item_count);
    end
    scored.score = twinbench.core.contract.built(scored.score);
    require_numbers('score', scored.score, item_count);
end

function names = as_names(column)
    given = twinbench.core.values.plain_text(twinbench.core.contract.built(column));
    names = cellfun(@twinbench.core.options.value_text, twinbench.core.values.as_cells(given)', ...
                    'UniformOutput', false);
end

function require_numbers(name, values, item_count)
    if ~(isnumeric(values) || islogical(values)) || ~isvector(values) || numel(values) ~= item_count
        error('twinbench:contract:scored', 'The %s needs one number for each item, %d in all.', ...
              name, item_count);
    end
end
