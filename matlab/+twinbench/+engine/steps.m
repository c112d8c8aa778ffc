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

        function run = start_run(entry, gt, pairs, varargin)
            %START_RUN Check the options, and return a run that reads GT when it is asked for the truth.
            options = twinbench.core.options.resolve_options(entry.options, pairs);
            found = twinbench.engine.steps.steps_of(entry);
            source = struct('gt', {twinbench.core.values.plain_text(gt)}, 'read_truth', found.read_truth);
            run = twinbench.core.Run(entry, options, source, varargin{:});
        end

    end
end
