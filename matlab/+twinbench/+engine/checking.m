classdef checking
    %CHECKING Validate a submission.

    methods (Static)

        function answered = find_faults(pred, run)
            %FIND_FAULTS Read a prediction and run the benchmark's own check, if any.
            %   ANSWERED marks the answered items.
            steps = twinbench.engine.steps.steps_of(run.entry);
            data = steps.read(pred, run);
            if ~isempty(steps.check)
                % A challenge server would score it as published.
                steps.check(data, run.under(twinbench.core.catalog.quirks_of(run.entry, 'published'), ...
                                            run.notes));
            end
            answered = data.answered;
        end

        function notes = notes_of_scoring(pred, gt, pairs, checked)
            %NOTES_OF_SCORING Score a submission that shows no fault, for the notes that only that gives.
            entry = checked.entry;
            % Without its functions no model runs, and nothing is written unless a report is made.
            functions = entry.options(strcmp({entry.options.type}, 'function'));
            [~, pairs] = twinbench.core.options.take_pairs(pairs, reshape({functions.name}, 1, []));
            pairs = with_check_defaults(pairs, entry);
            try
                % A check's own reading skips what only a score needs, so the input is read again.
                notes = scored(twinbench.engine.evaluation.read_inputs(entry.name, pred, gt, pairs));
                notes = notes(ismember({notes.code}, entry.from_scoring), 1);
            catch failure
                % Such as 3D models that are not at hand.
                require_about_input(failure);
                unscored = checked.aside();
                unscored.note('not-scored', 1);
                notes = unscored.notes.worded(entry, {});
            end
        end

    end
end

function pairs = with_check_defaults(pairs, entry)
    % An entry may name defaults that need fewer files and less time, such as no depth images.
    if ~isfield(entry, 'data') || ~isfield(entry.data, 'check_defaults')
        return
    end
    for name = fieldnames(entry.data.check_defaults)'
        [given, rest] = twinbench.core.options.take_pairs(pairs, name);
        if isempty(given.(name{1}))
            pairs = [rest, name, {entry.data.check_defaults.(name{1})}];
        end
    end
end

function notes = scored(reading)
    % The notes of the chosen protocol, or of strict if only that can run here.
    quirks = twinbench.core.catalog.quirks_of(reading.run.entry, reading.run.options.protocol);
    try
        run = reading.run.under(quirks);
        twinbench.engine.evaluation.score(reading, run);
    catch failure
        require_about_input(failure);
        quirks = {};
        run = reading.run.under(quirks);
        twinbench.engine.evaluation.score(reading, run);
    end
    notes = run.origin.shortened_notes(run.notes.worded(run.entry, quirks));
end

function require_about_input(failure)
    if ~twinbench.core.Run.is_about_input(failure)
        rethrow(failure);
    end
end
