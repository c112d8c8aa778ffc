classdef reading
    %READING Read the true tables, and the prediction for each. GriTS reads the same files.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read the true tables' texts.
            truth = twinbench.kit.html_tables.read_truth(gt, false, run);
        end

        function data = read(pred, run)
            %READ Pair the texts by name and parse them.
            settle_ignored(run);
            data = twinbench.kit.html_tables.read_pairs(pred, false, run);
            twinbench.kit.html_notes.note_reading(data, ~run.options.structure_only, run);
            has_cdata = reshape(~cellfun('isempty', strfind(data.texts, '<![CDATA[')), 2, [])'; %#ok<STRCL1>
            run.note('dropped-cdata', twinbench.kit.html_tables.either_side(has_cdata, run), data.names);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The names, and each true table's text, tags and spans.
            parts = twinbench.kit.html_tables.fingerprint(data);
        end

    end
end

function settle_ignored(run)
    % Give one signature to the same names in any case and order.
    names = run.options.ignore_nodes;
    if isempty(names)
        return
    end
    odd = find(cellfun('isempty', regexp(names, '^[A-Za-z][A-Za-z0-9_:.-]*(?![\s\S])', 'once')), 1);
    if ~isempty(odd)
        error('twinbench:options:value', ...
              'The option ignore_nodes takes names of tags, such as b,i; %s is none.', names{odd});
    end
    run.settle('ignore_nodes', unique(lower(names)));
end
