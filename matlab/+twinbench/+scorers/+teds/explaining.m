classdef explaining
    %EXPLAINING The tables behind TEDS's scores.

    methods (Static)

        function tables = report(scored, run)
            %REPORT The builders of the tables. With structure_only, no error is one of text.
            reads_text = ~run.options.structure_only;
            tables = twinbench.kit.html_scores.tables(scored, {'teds'}, reads_text);
        end

    end
end
