classdef default_tables
    %DEFAULT_TABLES The tables that every benchmark has without code of its own.

    methods (Static)

        function builders = tables(scored)
            %TABLES The builders of units, items and curves.
            builders.units = @() twinbench.core.contract.by_unit(scored);
            builders.items = @() twinbench.core.contract.scored_items(scored);
            scores = @() twinbench.core.contract.built(scored.score);
            builders.curves = @() twinbench.kit.rates.share_curves({'score', scores()});
        end

    end
end
