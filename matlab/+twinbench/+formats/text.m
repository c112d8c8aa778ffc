classdef text
    %TEXT Text files as UTF-8 with LF line ends, however they were saved.

    methods (Static)

        function bytes = read_bytes(path, run)
            %READ_BYTES A text file as a uint8 row of UTF-8 with LF line ends, however it was saved.
            %   Give RUN where the published tool takes plain UTF-8 only.

            bytes = twinbench.formats.files.read_raw(path);
            forms = {};
            if starts_with(bytes, [31 139])
                most = twinbench.formats.compression.most_unpacked(numel(bytes));
                bytes = twinbench.formats.compression.inflate_gzip(bytes, path, most);
                forms = {'compressed with gzip'};
            end
            [bytes, form] = as_utf8(bytes, path);
            forms = [forms, form];
            if nargin > 1 && ~isempty(run) && ~isempty(forms)
                run.note('saved-form', numel(forms), 'file', twinbench.formats.files.file_name(path), ...
                         'form', forms{1});
            end

            returns = find(bytes == uint8(13));
            if ~isempty(returns)
                inner = returns(returns < numel(bytes));
                before_newline = inner(bytes(inner + 1) == 10);
                bytes(returns) = 10;
                keep = true(size(bytes));
                keep(before_newline) = false;
                bytes = bytes(keep);
            end
        end

        function answer = is_utf8(bytes)
            %IS_UTF8 True if a uint8 row is well-formed UTF-8.

            at = find(bytes > uint8(127));
            value = double(bytes(at));
            is_lead = value >= 192;
            lead = value(is_lead);
            [~, expected] = twinbench.core.groups.expand(at(is_lead) + 1, 1 + (lead >= 224) + (lead >= 240));
            answer = isequal(expected, reshape(at(~is_lead), [], 1)) && all(lead >= 194 & lead <= 244);
            if answer
                % Overlong forms, surrogates and code points past the last one.
                second = double(bytes(at(is_lead) + 1));
                answer = ~any((lead == 224 & second < 160) | (lead == 237 & second >= 160) | ...
                              (lead == 240 & second < 144) | (lead == 244 & second >= 144));
            end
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

        function matches = spans_equal(bytes, starts, counts, text)
            %SPANS_EQUAL Mark the stretches of UTF-8 bytes that spell TEXT, as a logical column.

            wanted = twinbench.core.interpreter.to_utf8(text);
            matches = counts(:) == numel(wanted);
            places = reshape(starts(matches), [], 1) + (0:numel(wanted) - 1);
            matches(matches) = all(reshape(bytes(places), size(places)) == wanted, 2);
        end

    end
end

function [bytes, form] = as_utf8(bytes, path)
    form = {'saved as UTF-16'};
    encodings = {'UTF-16BE', 'UTF-16LE'};
    if starts_with(bytes, [255 254 0 0]) || starts_with(bytes, [0 0 254 255])
        error('twinbench:file:encoding', '%s is UTF-32. Save it as UTF-8.', path);
    elseif starts_with(bytes, [255 254]) || starts_with(bytes, [254 255])
        bytes = from_utf16(bytes(3:end), encodings{1 + (bytes(1) == 255)}, path);
    elseif numel(bytes) > 1 && nnz(bytes(1:2)) == 1
        % Every format here starts with an ASCII character, whose other byte in UTF-16 is zero.
        bytes = from_utf16(bytes, encodings{1 + (bytes(1) > 0)}, path);
    elseif starts_with(bytes, [239 187 191])
        bytes = bytes(4:end);
        form = {'saved with a byte-order mark'};
    else
        form = {};
    end
end

function found = starts_with(bytes, mark)
    found = numel(bytes) >= numel(mark) && all(bytes(1:numel(mark)) == mark);
end

function utf8 = from_utf16(bytes, encoding, path)
    % The converter replaces damage without a word, so look for unpaired surrogates first.
    high_bytes = bytes(1 + strcmp(encoding, 'UTF-16LE'):2:end);
    leads = high_bytes >= 216 & high_bytes < 220;
    trails = high_bytes >= 220 & high_bytes < 224;
    if mod(numel(bytes), 2) == 1 || ~isequal([false, leads], [trails, false])
        error('twinbench:file:encoding', ...
              '%s starts as UTF-16 but is cut short or damaged. Save it as UTF-8.', path);
    end
    utf8 = zeros(1, 0, 'uint8');
    if ~isempty(bytes)
        utf8 = twinbench.core.interpreter.to_utf8(native2unicode(bytes, encoding));
    end
end
