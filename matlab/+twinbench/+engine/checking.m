classdef checking
    %CHECKING Validate a submission without scoring it.

    methods (Static)

        function answered = find_faults(pred, run)
            %FIND_FAULTS Read a prediction and run the benchmark's own check, if any.
            %   ANSWERED marks the answered items.
            steps = twinbench.engine.steps.steps_of(run.entry);
            data = steps.read(twinbench.core.values.plain_text(pred), run);
            if ~isempty(steps.check)
                % A challenge server would score it as published.
                steps.check(data, run.under(twinbench.core.catalog.quirks_of(run.entry, 'published'), ...
                                            run.notes));
            end
            answered = data.answered;
        end

    end
end
