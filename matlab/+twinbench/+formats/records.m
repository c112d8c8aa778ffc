classdef records
    %RECORDS Lists of records, such as JSON objects, read a column at a time.

    methods (Static)

        function list = read(source, noun, run)
            %READ A twinbench.formats.RecordList, whose columns are then taken by key.
            %   SOURCE is the path of a JSON list of objects or, if its name ends in .jsonl, of one
            %   object a line; either may be gzipped. Or it is the same list in memory: a struct
            %   array, as an Evaluator passes it, or a cell of structs. NOUN is what messages call
            %   one record, and RUN is the run that the benchmark's function was given.
            %
            %       answers = twinbench.formats.records.read(pred, 'answer', run);
            %       ids = answers.texts('id', true);
            %       boxes = answers.matrix('box', 4);
            %
            %   What is not a list of objects is refused as twinbench:BENCHMARK:record.
            %
            %   See also twinbench.formats.RecordList.
            source = twinbench.core.values.plain_text(source);
            cause = [run.entry.name, ':record'];
            if ~ischar(source)
                list = twinbench.formats.RecordList([], source, 'The list in memory', noun, cause, run);
                return
            end
            bytes = twinbench.formats.text.read_bytes(source, run);
            if endsWith(lower(source), '.jsonl') || endsWith(lower(source), '.jsonl.gz')
                bytes = lines_as_list(bytes);
            end
            tree = twinbench.formats.JsonTree(source, run, bytes);
            list = twinbench.formats.RecordList(tree, 1, source, noun, cause, run);
        end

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

function list = lines_as_list(bytes)
    % A comma follows each line with text but the last. Lines keep their numbers, for an error.
    is_text = bytes ~= 32 & bytes ~= 9 & bytes ~= 10;
    bytes = bytes(1:find(is_text, 1, 'last'));
    line_ends = find(bytes == 10);
    text_so_far = cumsum(is_text);
    line_ends = line_ends(diff([0, text_so_far(line_ends)]) > 0);
    is_comma = false(1, numel(bytes) + numel(line_ends));
    is_comma(line_ends + (0:numel(line_ends) - 1)) = true;
    list = repmat(uint8(','), size(is_comma));
    list(~is_comma) = bytes;
    list = [uint8('['), list, uint8(']')];
end
