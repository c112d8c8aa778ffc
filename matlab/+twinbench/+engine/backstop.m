classdef backstop
    %BACKSTOP Speak up where most items are answered and next to nothing scores, whatever the cause.

    methods (Static)

        function note_low_score(answered, scored, metrics, run)
            %NOTE_LOW_SCORE Give the note next-to-nothing if every headline metric is that low.
            next_to_nothing = 0.02 * run.entry.explain.full_score;
            fewest_items = 10;  % Any system may miss a handful.
            keys = twinbench.core.metric_keys.headline(run.entry, metrics(:, 1));
            headline = cellfun(@double, metrics(ismember(metrics(:, 1), keys), 2));
            defined = headline(isfinite(headline));
            count = nnz(answered);
            if isempty(defined) || max(defined) >= next_to_nothing || 2 * count <= numel(answered)
                return
            end
            % A headline may be an error, which is best when low. The items' own scores never are.
            scores = twinbench.core.contract.built(scored.score);
            if numel(scores) >= fewest_items && 2 * nnz(scores > 0.5) < numel(scores)
                run.note('next-to-nothing', count, 'total', numel(answered), 'unit', run.entry.answers, ...
                         'bound', next_to_nothing, 'causes', run.entry.explain.likely_causes);
            end
        end

    end
end
