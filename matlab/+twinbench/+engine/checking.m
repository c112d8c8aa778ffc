classdef checking
    %CHECKING Validate a submission.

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

        function notes = low_score(benchmark, pred, gt, pairs)
            %LOW_SCORE Score a submission that shows no fault, for the note on a score of next to nothing.
            try
                % A check's own reading skips what only a score needs.
                reading = twinbench.engine.evaluation.read_inputs(benchmark, pred, gt, pairs);
                quirks = twinbench.core.catalog.quirks_of(reading.run.entry, reading.run.options.protocol);
                run = reading.run.under(quirks);
                twinbench.engine.evaluation.score(reading, run);
            catch failure
                if ~twinbench.core.Run.is_about_input(failure)
                    rethrow(failure);
                end
                % Such as depth images that are not at hand, which is no fault of the submission.
                notes = struct('code', cell(0, 1), 'count', [], 'message', []);
                return
            end
            notes = run.notes.worded(run.entry, quirks);
            notes = notes(strcmp({notes.code}, 'next-to-nothing'), 1);
        end

    end
end
