classdef malformed
    %MALFORMED Read what can be read of malformed lines, so that a bad box costs that box alone.
    %   Each line is cut into pieces: its id, what follows the colon, and each box. Every piece but the
    %   id gets the label 0, which makes it a line that the scanner can judge by itself.

    methods (Static)

        function saved = salvage(chunk, spans, choice)
            %SALVAGE Read the malformed lines whose first and last places in CHUNK are the rows of SPANS.
            %   SAVED has the lines' ids and box_count; their rows, with a wrong box for each bad one; and
            %   the number of fractional_rows. For each fault in order it has fault_line, an index into
            %   the lines, and fault_is_id. Its fault_text(K) words the K-th.
            text = as_query_lines(chunk, spans);
            text = strrep(strrep(text, ':', [':', newline(), '0:']), '[', [newline(), '0:[']);
            pieces = twinbench.kernels.scan.scan_lines(uint8(text), 5, choice);
            is_id = reshape(text(pieces.start), [], 1) <= ' ';
            is_sound = pieces.is_sound & twinbench.scorers.nlvd.ids.id_marks(pieces.label);
            line = cumsum(is_id);
            no_id = twinbench.scorers.nlvd.batches.no_id();
            saved.ids = pieces.label(is_id, 1);
            saved.ids(~is_sound(is_id)) = no_id;

            box = twinbench.core.groups.where(~is_id & (~is_sound | pieces.row_count > 0));
            scores = scores_of(text, choice);
            saved.rows = twinbench.scorers.nlvd.batches.wrong_rows(scores(box, 1));
            saved.rows(is_sound(box), :) = pieces.rows_of(box(is_sound(box), 1));
            saved.box_count = twinbench.core.groups.sum_by(line(box), 1, numel(saved.ids));
            saved.fractional_rows = sum(pieces.fractional_rows);

            faults = twinbench.core.groups.where(~is_sound & (is_id | saved.ids(line, 1) ~= no_id));
            saved.fault_line = line(faults, 1);
            saved.fault_is_id = is_id(faults, 1);
            ends = [pieces.start(2:end, 1) - 1; numel(text)];
            whole_line = @(piece) chunk(spans(line(piece), 1):spans(line(piece), 2) - 1);
            unlabelled = @(piece) uint8(text(pieces.start(piece) + numel('0:'):ends(piece) - 1));
            saved.fault_text = @(k) fault_text(is_id(faults(k)), whole_line(faults(k)), ...
                                               unlabelled(faults(k)));
        end

    end
end

function text = as_query_lines(chunk, spans)
    % The lines as ASCII text. A malformed header becomes a line with no id and no boxes.
    % One line could otherwise make tens of millions of pieces.
    most_bytes = 2^20;
    lengths = spans(:, 2) - spans(:, 1);
    is_header = reshape(chunk(spans(:, 1)), [], 1) > uint8(32);
    is_cut = is_header | lengths > most_bytes;
    counts = min(lengths, most_bytes) .* ~is_header + is_header + is_cut + 1;
    [~, index] = twinbench.core.groups.expand(spans(:, 1), counts);
    bytes = reshape(chunk(min(index, end)), 1, []);
    ends = cumsum(counts);
    % REGEXPREP refuses invalid UTF-8 in Octave. A control character can only indent a line.
    bytes(bytes > uint8(126) | (bytes < uint8(32) & bytes ~= uint8(9))) = '?';
    starts = ends - counts + 1;
    bytes(starts(is_header | reshape(bytes(starts), [], 1) == '?')) = 1;
    bytes(ends(is_cut) - 1) = '?';
    bytes(ends) = 10;
    text = char(bytes);
end

function scores = scores_of(text, choice)
    % Each piece's score, whatever its coordinates are, or NaN.
    plain = regexprep(text, '\[[ \t,]*(?:[^\]\[ \t,\n]+[ \t,]+){4}', '[0 0 0 0 ');
    plain = regexprep(plain, '-inf(?:inity)?(?=[ \t,]*\])', '-1e308', 'ignorecase');
    pieces = twinbench.kernels.scan.scan_lines(uint8(plain), 5, choice);
    scores = NaN(size(pieces.start));
    scores(pieces.row_count > 0) = pieces.last_numbers;
end

function message = fault_text(is_id, line, piece)
    if ~is_id
        message = sprintf(['''%s'' is not a box, [y1, x1, y2, x2, score]. Each needs square brackets ', ...
                           'and five finite numbers, written with decimal points.'], shown(piece));
        return
    end
    wanted = 'a query line, such as ''3: [y1, x1, y2, x2, score]''';
    if line(1) > uint8(32)
        wanted = 'an image header, such as ''7:''. Query lines start with a tab or a space';
    end
    message = sprintf('''%s'' is not %s, and ids are whole numbers from 0 to %d.', ...
                      shown(line), wanted, twinbench.scorers.nlvd.ids.id_limit() - 1);
end

function text = shown(bytes)
    bytes((bytes < 32 & bytes ~= 9) | bytes > 126) = '?';
    text = strtrim(char(bytes));
    text = text(1:min(80, end));
end
