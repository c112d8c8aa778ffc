classdef steps
    %STEPS Find a benchmark's functions, and start a run of them.

    methods (Static)

        function found = steps_of(entry)
            %STEPS_OF A struct of a benchmark's functions, with [] for each that it leaves out.
            %   See also twinbench.core.contract.
            persistent built_in
            if ~isempty(entry.file)
                found = twinbench.engine.outside.outside_steps(entry);
            else
                if ~isfield(built_in, entry.name)
                    package = ['twinbench.scorers.', entry.name, '.'];
                    classes = strcat(package, {'reading', 'scoring', 'explaining'});
                    built_in.(entry.name) = twinbench.core.contract.methods_in(classes);
                end
                found = built_in.(entry.name);
            end
        end

        function run = start_run(entry, gt, pairs, is_check)
            %START_RUN Check the options, and return a run that reads GT when it is asked for the truth.
            %   With IS_CHECK it lists faults, and GT may be [].
            is_check = nargin > 3 && is_check;
            origin = twinbench.core.Origin();
            options = twinbench.core.options.resolve_options(entry.options, pairs);
            options = origin.settled_options(entry, options);
            found = twinbench.engine.steps.steps_of(entry);
            source = struct('gt', {origin.settled_input(entry, gt)}, 'read_truth', found.read_truth);
            if is_check && isnumeric(gt) && isempty(gt)
                source = [];
            end
            notes = twinbench.core.Notes(is_check);
            run = twinbench.core.Run(entry, options, source, is_check, notes, origin);
        end

        function options = given_options(run)
            %GIVEN_OPTIONS A run's options with their paths as they were given.
            options = run.options;
            for option = run.entry.options(strncmp({run.entry.options.type}, 'path', 4))
                options.(option.name) = run.origin.as_given(options.(option.name));
            end
        end

    end
end
