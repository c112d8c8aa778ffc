classdef records
    %RECORDS Lists of records, such as JSON objects, read a column at a time.

    methods (Static)

        function places = line_up(given, wanted, run, unknown_code, names, no_match)
            %LINE_UP The row of each GIVEN id among the distinct WANTED ones, from 1, or 0, as a column.
            %   Ids are cells of text or vectors of whole numbers. Those that are not wanted are counted
            %   under the note UNKNOWN_CODE, whose {first} is the first of them, or its entry in the
            %   optional NAMES. If no id is wanted, the error is twinbench:BENCHMARK:noMatch, which the
            %   optional NO_MATCH() may word.
            if nargin < 5 || isempty(names)
                names = given;
            end
            if nargin < 6
                no_match = @() no_match_message(given, wanted);
            end
            [~, places] = ismember(given(:), wanted);
            if ~any(places)
                error(['twinbench:', run.entry.name, ':noMatch'], '%s', no_match());
            end
            run.note(unknown_code, places == 0, names);
        end

    end
end

function message = no_match_message(given, wanted)
    if isempty(given)
        message = 'The prediction is empty.';
    elseif isempty(wanted)
        message = 'The ground truth is empty.';
    else
        message = sprintf(['The prediction answers nothing in the ground truth: its first id is %s, ', ...
                           'and the ground truth''s is %s.'], ...
                          twinbench.core.options.value_text(given(1)), ...
                          twinbench.core.options.value_text(wanted(1)));
    end
end
