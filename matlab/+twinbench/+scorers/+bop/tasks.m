classdef tasks
    %TASKS Which options go with localisation, and which with detection.

    methods (Static)

        function answer = is_detection(run)
            %IS_DETECTION Tell whether the method had to find out which objects an image shows.
            answer = strcmp(run.options.task, 'detection');
        end

        function errors = usual_errors(run)
            %USUAL_ERRORS The errors that the toolkit scores the task by, as a cell row.
            errors = {'vsd', 'mssd', 'mspd'};
            if twinbench.scorers.bop.tasks.is_detection(run)
                errors = {'mssd', 'mspd'};
            end
        end

        function settle_options(run)
            %SETTLE_OPTIONS Refuse the other task's options, and give each list one order for the signature.
            [options, usual] = deal(run.options, twinbench.scorers.bop.tasks.usual_errors(run));
            errors = options.errors;
            if isempty(errors)
                errors = usual;
            end
            if twinbench.scorers.bop.tasks.is_detection(run)
                foreign = [strcat({'error '}, errors), ...
                           {'option n_top', 'option ycb_auc', 'option adi_objects', 'option objects'}];
                foreign = foreign([~ismember(errors, usual), options.n_top ~= -1, options.ycb_auc, ...
                                   ~isempty(options.adi_objects), ~isempty(options.objects)]);
            else
                foreign = repmat({'option max_estimates'}, 1, ~isempty(options.max_estimates));
            end
            if ~isempty(foreign)
                error('twinbench:options:value', ...
                      'The task %s does not take the %s. Leave that out, or change the option task.', ...
                      options.task, foreign{1});
            elseif options.ycb_auc && ~any(ismember({'ad', 'add', 'adi'}, errors))
                error('twinbench:options:value', 'The option ycb_auc needs add, adi or ad among the errors.');
            end
            ordered = {'vsd', 'mssd', 'mspd', 'ad', 'add', 'adi', 'proj', 're', 'te', 'rete'};
            run.settle('errors', ordered(ismember(ordered, errors)), ...
                       'adi_objects', sort(options.adi_objects), 'objects', sort(options.objects));
        end

        function require_summary_errors(run)
            %REQUIRE_SUMMARY_ERRORS Check that the toolkit's summary file, if asked for, can be filled.
            needed = twinbench.scorers.bop.tasks.usual_errors(run);
            if ~isempty(run.options.scores_dir) && ~all(ismember(needed, run.options.errors))
                error('twinbench:options:value', ...
                      'The option scores_dir needs %s and %s among the errors.', ...
                      strjoin(needed(1:end - 1), ', '), needed{end});
            end
        end

    end
end
