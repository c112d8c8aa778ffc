classdef records
    %RECORDS Lists of records, such as JSON objects, read a column at a time.

    methods (Static)

        function list = read(source, noun, run, set_aside)
            %READ A twinbench.formats.RecordList, whose columns are then taken by key.
            %   SOURCE is the path of a JSON list of objects, or of JSON Lines with one object a
            %   line; either may be gzipped. Or it is the same list in memory: a struct
            %   array, as an Evaluator passes it, or a cell of structs. NOUN is what messages call
            %   one record, and RUN is the run that the benchmark's function was given.
            %
            %       answers = twinbench.formats.records.read(pred, 'answer', run);
            %       ids = answers.texts('id', true);
            %       boxes = answers.matrix('box', 4);
            %
            %   What is not a list of objects is refused as twinbench:BENCHMARK:record. For a prediction,
            %   give true as the optional SET_ASIDE: a faulty record, or a damaged JSON line, is then
            %   noted and not refused. Use the list's sound to let those records earn nothing.
            %
            %   See also twinbench.formats.RecordList.
            [source, noun] = twinbench.core.values.plain_text(source, noun);
            cause = [run.entry.name, ':record'];
            set_aside = nargin > 3 && set_aside;
            if ~ischar(source)
                list = twinbench.formats.RecordList([], source, 'The list in memory', noun, cause, run, ...
                                                    set_aside);
                return
            end
            tree = twinbench.formats.record_files.read_content(source, run, set_aside);
            list = twinbench.formats.RecordList(tree, 1, source, noun, cause, run, set_aside);
        end

        function places = line_up(given, wanted, run, unknown_code, names, no_match, sound)
            %LINE_UP The row of each GIVEN id among the distinct WANTED ones, from 1, or 0, as a column.
            %   Ids are cells of text or vectors of whole numbers. Those that are not wanted are counted
            %   under the note UNKNOWN_CODE, whose {first} is the first of them, or its entry in the
            %   optional NAMES. If no id is wanted, the error is twinbench:BENCHMARK:noMatch, which the
            %   optional NO_MATCH() may word. Where records were set aside, give their list's SOUND: a faulty
            %   id then draws no second complaint. [] stands for an optional argument that is left out.
            [given, wanted] = twinbench.core.values.plain_text(given, wanted);
            % One string has become char, but is still a list.
            if ischar(given) || ischar(wanted)
                [given, wanted] = deal(cellstr(given), cellstr(wanted));
            end
            if nargin < 5 || isempty(names)
                names = given;
            end
            if nargin < 6 || isempty(no_match)
                no_match = @() no_match_message(given, wanted);
            end
            [~, places] = ismember(given(:), wanted);
            unknown = places(:) == 0;
            if nargin > 6 && ~isempty(sound)
                unknown = unknown & sound(:);
            end
            if ~any(places) && (any(unknown) || isempty(places))
                error(['twinbench:', run.entry.name, ':noMatch'], '%s', no_match());
            end
            run.note(unknown_code, unknown, names);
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
