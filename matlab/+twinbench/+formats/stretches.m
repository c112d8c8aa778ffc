classdef stretches
    %STRETCHES Find, cut out and overwrite stretches of a text.
    %   A stretch is a row: its start, and its stop, which is the place after it. A TEXT is as from
    %   SEARCHABLE, so that places count characters in MATLAB and in Octave alike.

    methods (Static)

        function text = searchable(characters)
            %SEARCHABLE A char row as two rows: its codes, and their ascii stand-ins for patterns to match.
            %   There \s matches all white space, and no ASCII letter or sign stands for another character.
            codes = double(twinbench.formats.characters.code_points({characters}))';
            ascii = min(max(codes, 1), 127);
            rare = find(codes > 127 | (codes >= 28 & codes < 32));
            ascii(rare(ismember(codes(rare), twinbench.formats.characters.white_space()))) = 12;
            text = struct('codes', codes, 'ascii', char(ascii));
        end

        function found = find(text, pattern)
            %FIND The matches of a pattern. A dot matches a line end too, and ^ starts any line.
            [start, last] = regexp(text.ascii, pattern, 'start', 'end', 'lineanchors');
            found = [start(:), last(:) + 1];
        end

        function texts = cut_out(text, found)
            %CUT_OUT The characters of each stretch, as a cell column.
            texts = cell(0, 1);
            if ~isempty(found)
                texts = twinbench.formats.characters.texts_of(text.codes(inside(found)), ...
                                                              found(:, 2) - found(:, 1));
            end
        end

        function text = overwritten(text, found, filler)
            %OVERWRITTEN Fill stretches with one character, and leave all else in its place.
            %   With the FILLER '' they are deleted.
            if isempty(found)
                return
            end
            places = inside(found);
            if isempty(filler)
                text.codes(places) = [];
                text.ascii(places) = [];
            else
                text.codes(places) = double(filler);
                text.ascii(places) = filler;
            end
        end

        function text = deleted_between(text, opener, closer)
            %DELETED_BETWEEN Delete from each OPENER to the next CLOSER, in a char row or a cell of them.
            %   Neither has a special character. An opener with no closer keeps the rest, so that the
            %   search is not repeated from every other.
            text = regexprep(text, [opener, '.*?', closer, '|(', opener, '.*)'], '$1');
        end

        function pieces = split_at(characters, is_border)
            %SPLIT_AT The pieces of a char row between the marked characters, as a cell column.
            counts = diff([0, find(is_border), numel(characters) + 1]) - 1;
            pieces = mat2cell(reshape(characters(~is_border), 1, []), 1, counts)';
            pieces(counts == 0) = {''};
        end

        function marked = has_match(texts, pattern)
            %HAS_MATCH Mark the char rows, in a cell, in which a pattern matches.
            marked = ~cellfun('isempty', regexp(texts, pattern, 'start', 'once'));
        end

    end
end

function places = inside(found)
    [~, places] = twinbench.core.groups.expand(found(:, 1), found(:, 2) - found(:, 1));
end
