classdef default_tables
    %DEFAULT_TABLES The tables that every benchmark has without code of its own.

    methods (Static)

        function builders = tables(scored)
            %TABLES The builders of units, items and curves.
            builders.units = @() twinbench.core.contract.by_unit(scored);
            builders.items = @() item_table(scored);
            builders.curves = @() twinbench.kit.rates.share_curves({'score', scores_of(scored)});
        end

    end
end

function items = item_table(scored)
    named = struct('item', {twinbench.core.contract.built(scored.item)}, 'score', scores_of(scored));
    parts = structfun(@(part) part(:), scored.parts, 'UniformOutput', false);
    items = twinbench.core.values.with_fields(named, parts);
end

function scores = scores_of(scored)
    scores = double(twinbench.core.contract.built(scored.score));
end
