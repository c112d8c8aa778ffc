classdef stringy
    %STRINGY A benchmark for test_strings, which gives twinbench a string wherever it can.

    methods (Static)

        function truth = read_truth(gt, run)
            items = twinbench.formats.records.read(gt, quoted('item'), run);
            truth = items.texts(quoted('id'));
        end

        function data = read(pred, run)
            answers = twinbench.formats.records.read(pred, quoted('answer'), run);
            data.ids = run.truth();
            row = twinbench.formats.records.line_up(quoted(answers.texts(quoted('id'))), quoted(data.ids), ...
                                                    run, quoted('unknown'));
            sizes = answers.numbers(quoted('size'));
            run.set_aside(quoted('stringy:size'), sizes < 0, @(k) quoted('A size is below 0.'));
            run.refuse(quoted('stringy:size'), sizes > 9, @(k) quoted('A size is above 9.'));
            data.answered = ismember((1:numel(data.ids))', row);
            data.sizes = accumarray(row(row > 0), max(sizes(row > 0), 0), size(data.ids));
        end

        function parts = fingerprint(data)
            parts = {quoted(data.ids)};
        end

        function scored = score(data, run)
            run.note(quoted('doubled'), data.answered, quoted(data.ids), quoted('how'), quoted('large'));
            parts.sizes = data.sizes * (1 + run.has(quoted('doubled')));
            scored = struct('item', quoted(data.ids), 'score', data.answered, 'parts', parts);
        end

        function metrics = reduce(sums, ~)
            metrics = {quoted('size'), sums.sizes};
        end

        function tables = report(~, ~)
            tables.colours = @() struct('colour', quoted({'red'; 'blue'}));
        end

    end
end

function value = quoted(value)
    given = testing.as_strings({value}, 'arrays');
    value = given{1};
end
