classdef text
    %TEXT Text files as UTF-8 with LF line ends, however they were saved.

    methods (Static)

        function bytes = read_bytes(path, run)
            %READ_BYTES A text file as a uint8 row of UTF-8 with LF line ends, however it was saved.
            %   Give RUN where the published tool takes plain UTF-8 only.

            if nargin < 2
                run = [];
            end
            bytes = twinbench.formats.files.read_raw(path);
            is_packed = twinbench.formats.compression.is_gzip(bytes);
            if is_packed
                most = twinbench.formats.compression.most_unpacked(numel(bytes));
                bytes = twinbench.formats.compression.inflate_gzip(bytes, path, most);
            end
            [encoding, mark_length] = twinbench.formats.text.encoding_of(bytes);
            if strcmp(encoding, 'UTF-32')
                error('twinbench:file:encoding', '%s is UTF-32. Save it as UTF-8.', path);
            elseif ~strcmp(encoding, 'UTF-8')
                twinbench.formats.text.note_form(path, 'saved as UTF-16', run);
                [bytes, sound] = twinbench.formats.text.converted(bytes(mark_length + 1:end), encoding);
                if ~sound
                    error('twinbench:file:encoding', ...
                          '%s starts as UTF-16 but is cut short or damaged. Save it as UTF-8.', path);
                end
            elseif mark_length > 0
                twinbench.formats.text.note_form(path, 'saved with a byte-order mark', run);
                bytes = bytes(mark_length + 1:end);
            end
            if is_packed
                twinbench.formats.text.note_form(path, 'compressed with gzip', run);
            end
            bytes = twinbench.formats.text.with_newlines(bytes);
        end

        function message = long_line_message(source)
            %LONG_LINE_MESSAGE Say that SOURCE has a line past the limit.

            message = sprintf(['%s has a line of over %d bytes, which is the limit. Check that it is ', ...
                               'the right file, and that nothing in it repeats without end.'], ...
                              source, twinbench.core.catalog.limit('line_bytes'));
        end

        function [encoding, mark_length] = encoding_of(data)
            %ENCODING_OF The encoding that a text's first bytes call for; 'UTF-8' if they show nothing.
            %   MARK_LENGTH counts the bytes of any byte-order mark. Every format here starts with an
            %   ASCII character, so without a mark its zero bytes tell. Python's json has the same rules.

            persistent marks patterns
            if isempty(marks)
                marks = {[255 254   0   0], 'UTF-32', 4
                         [255 254 NaN NaN], 'UTF-16LE', 2
                         [254 255 NaN NaN], 'UTF-16BE', 2
                         [239 187 191 NaN], 'UTF-8', 3
                         [0     0 NaN NaN], 'UTF-32', 0
                         [NaN   0   0   0], 'UTF-32', 0
                         [NaN   0 NaN NaN], 'UTF-16LE', 0
                         [0   NaN NaN NaN], 'UTF-16BE', 0
                         [NaN NaN NaN NaN], 'UTF-8', 0};
                patterns = vertcat(marks{:, 1});
            end
            start = [double(data(1:min(4, end))), 32, 32, 32, 32];
            [encoding, mark_length] = marks{find(all(patterns == start(1:4) | isnan(patterns), 2), 1), 2:3};
        end

        function note_form(path, form, run)
            %NOTE_FORM Tell RUN, unless it is [], that a file is not saved as plain UTF-8.

            if ~isempty(run)
                run.note('saved-form', 1, 'file', twinbench.formats.files.file_name(path), 'form', form);
            end
        end

        function [utf8, sound] = converted(bytes, encoding)
            %CONVERTED A uint8 row in ENCODING as UTF-8. SOUND is false for damage or an unknown encoding.

            utf8 = zeros(1, 0, 'uint8');
            sound = true;
            if isempty(bytes)
                return
            end
            try
                % The converter replaces damage without a word, so the way back must give the same bytes.
                characters = native2unicode(bytes, encoding);
                sound = isequal(reshape(unicode2native(characters, encoding), 1, []), bytes);
                utf8 = twinbench.core.interpreter.to_utf8(characters);
            catch
                sound = false;
            end
        end

        function bytes = with_newlines(bytes)
            %WITH_NEWLINES A uint8 row with each CRLF, and each CR alone, turned into LF.

            returns = find(bytes == uint8(13));
            if ~isempty(returns)
                inner = returns(returns < numel(bytes));
                keep = true(size(bytes));
                keep(inner(bytes(inner + 1) == 10)) = false;
                bytes(returns) = 10;
                bytes = bytes(keep);
            end
        end

        function [answer, faults] = is_utf8(bytes)
            %IS_UTF8 True if a uint8 row is well-formed UTF-8. FAULTS has the places at which it is not.

            at = reshape(find(bytes > uint8(127)), [], 1);
            is_lead = reshape(bytes(at), [], 1) >= 192;
            leads = at(is_lead, 1);
            lead = reshape(double(bytes(leads)), [], 1);
            second = reshape(double(bytes(min(leads + 1, end))), [], 1);
            % Overlong forms, surrogates and code points past the last one.
            faults = leads(lead < 194 | lead > 244 | (lead == 224 & second < 160) | ...
                           (lead == 237 & second >= 160) | (lead == 240 & second < 144) | ...
                           (lead == 244 & second >= 144), 1);
            [~, expected] = twinbench.core.groups.expand(leads + 1, 1 + (lead >= 224) + (lead >= 240));
            if ~isequal(expected, at(~is_lead, 1))
                faults = [faults; reshape(setxor(expected, at(~is_lead, 1)), [], 1)];
            end
            answer = isempty(faults);
        end

        function texts = span_texts(bytes, starts, counts)
            %SPAN_TEXTS Stretches of UTF-8 bytes as a cell column of char rows; '' for an empty one.

            texts = cell(0, 1);
            if isempty(counts)
                return
            end
            [span, index] = twinbench.core.groups.expand(starts, counts);
            joined = reshape(bytes(index), 1, []);
            texts = mat2cell(char(joined), 1, counts(:))';
            texts(counts == 0) = {''};
            if ~twinbench.core.interpreter.is_octave()
                wide = unique(span(joined > 127));
                texts(wide) = cellfun(@(text) twinbench.core.interpreter.from_utf8(uint8(text)), ...
                                      texts(wide), 'UniformOutput', false);
            end
        end

        function texts = spelt_numbers(numbers)
            %SPELT_NUMBERS Whole numbers in their plain digits, as a cell column.

            texts = cell(0, 1);
            if ~isempty(numbers)
                % Adding 0 turns -0 into 0.
                digits = sprintf('%d ', numbers + 0);
                texts = mat2cell(digits(digits ~= ' '), 1, diff([0, find(digits == ' ')]) - 1)';
            end
        end

        function matches = spans_equal(bytes, starts, counts, text)
            %SPANS_EQUAL Mark the stretches of UTF-8 bytes that spell TEXT, as a logical column.

            wanted = twinbench.core.interpreter.to_utf8(text);
            matches = counts(:) == numel(wanted);
            places = reshape(starts(matches), [], 1) + (0:numel(wanted) - 1);
            matches(matches) = all(reshape(bytes(places), size(places)) == wanted, 2);
        end

    end
end
