classdef explaining
    %EXPLAINING The tables behind GriTS's scores.

    methods (Static)

        function tables = report(scored, ~)
            %REPORT The builders of the tables, in which content ranks the pairs and topology follows.
            reads_text = true;
            tables = twinbench.kit.html_scores.tables(scored, {'grits_con', 'grits_top'}, reads_text);
        end

    end
end
