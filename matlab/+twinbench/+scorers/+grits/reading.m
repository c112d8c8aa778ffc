classdef reading
    %READING Read the true tables, and their predictions. These are TEDS's files, or lists of cells.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read the true tables' texts.
            truth = twinbench.kit.html_tables.read_truth(gt, true, run);
        end

        function data = read(pred, run)
            %READ Pair the texts by name and parse them.
            data = twinbench.kit.html_tables.read_pairs(pred, true, run);
            twinbench.kit.html_notes.note_reading(data, true, run);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The names, and each true table's text, tags and spans.
            %   Any other tables and rows of the true texts follow, since the published tool scores those too.
            %   Last come the places and boxes of the true cells that are listed.
            markup = data.markup;
            outer = markup.outermost(markup.named('table', 'tr', 'td', 'th'));
            outer = outer(ismember(markup.document(outer), data.as_xml(:, 1)));
            others = setdiff(outer, twinbench.kit.html_tables.first_tables(markup, data.as_html(:, 1)));
            parts = twinbench.kit.html_tables.fingerprint(data);
            if ~isempty(others)
                parts = [parts, twinbench.kit.html_tables.table_parts(markup, others(:))];
            end
            listed = data.listed;
            own = ismember(markup.document(listed.element), data.as_html(:, 1));
            if any(own)
                parts = [parts, {listed.place(own, :), listed.spans(own, :), listed.boxes(own, :) * 1000}];
            end
        end

    end
end
