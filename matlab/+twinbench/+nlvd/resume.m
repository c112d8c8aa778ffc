classdef resume
    %RESUME Find where the whole images of an interrupted result file end.
    %   A block is whole if another follows it. The last block has no end mark, so it counts as
    %   whole once it has a line for each of the image's queries. That rule is wrong for a block
    %   that leaves queries out or goes on after the last one. The byte range of such a block is
    %   therefore noted, before the block is written, in a hidden journal beside the file.

    methods (Static)

        function [journal, header] = journal_of(path)
            %JOURNAL_OF The path and first line of a result file's journal.
            [folder, name, extension] = fileparts(path);
            journal = fullfile(folder, ['.', name, extension, '.blocks']);
            header = sprintf('twinbench-blocks 1\n');
        end

        function note_block(path, span, written, asked)
            %NOTE_BLOCK Note a block that is about to be written, if its lines would not show its end.
            %   SPAN is its first byte offset and the one after its last.
            covers = @(ids) covers_queries(ids, asked);
            if covers(written) && (isempty(written) || ~covers(written(1:end - 1)))
                return
            end
            [journal, header] = twinbench.nlvd.resume.journal_of(path);
            [file, reason] = fopen(journal, 'a');
            if file < 0
                error('twinbench:file:write', 'Cannot write %s: %s.', journal, reason);
            end
            closer = onCleanup(@() fclose(file));
            fseek(file, 0, 'eof');
            start = ftell(file);
            entry = sprintf('%d %d\n', span);
            if start == 0
                entry = [header, entry];
            end
            fwrite(file, entry, 'uint8');
            if fseek(file, 0, 'eof') ~= 0 || ftell(file) ~= start + numel(entry)
                error('twinbench:file:write', 'Cannot write %s: the disk may be full.', journal);
            end
        end

        function images = keep_whole_blocks(path, dataset, level)
            %KEEP_WHOLE_BLOCKS Cut a half-written last block off a result file; IMAGES are those that stay.
            spans = read_journal(path);
            [starts, images, last_block] = find_blocks(path, dataset);
            start = starts(end);
            file_size = start + numel(last_block);
            % A power cut can leave zero bytes where the last writes should be.
            last_block = without_last_zeros(last_block);
            noted_length = max([0; spans(spans(:, 1) == start, 2) - start]);
            kept = start + numel(last_block);
            if numel(images) < numel(starts)
                kept = start;
            elseif ~is_whole(last_block, noted_length, dataset.test_text_ids(images(end), level))
                kept = start;
                images(end) = [];
            end

            % The file is cut first: its last block may be half-written only while the journal says so.
            if kept < file_size
                twinbench.formats.output.replace_file(path, @(draft) copy_start(path, draft, kept));
            end
            [journal, content] = twinbench.nlvd.resume.journal_of(path);
            if isfile(journal)
                spans = spans(spans(:, 2) <= kept, :);
                if ~isempty(spans)
                    content = [content, sprintf('%d %d\n', spans')];
                end
                twinbench.formats.output.write_whole(journal, content);
            end
        end

    end
end

function [starts, images, last_block] = find_blocks(path, dataset)
    % Each block's 0-based offset and image. A last block cut within its header has no image.
    file = fopen(path, 'r');
    closer = onCleanup(@() fclose(file));
    starts = block_starts(file);
    images = nan(size(starts));
    for k = 1:numel(starts)
        fseek(file, starts(k), 'bof');
        header = regexp(as_ascii(read(file, 256)), '^\d+(?=[ \t]*:[ \t\r]*\n)', 'match', 'once');
        images(k) = str2double(header);
    end
    fseek(file, starts(end), 'bof');
    last_block = read(file, Inf);
    tail = as_ascii(without_last_zeros(last_block));
    if isempty(tail) || isequal(regexp(tail, '^\d+[ \t]*:?[ \t\r]*', 'end', 'once'), numel(tail))
        images(end) = [];
    end
    bad = find(~dataset.has_images(images), 1);
    if ~isempty(bad)
        error('twinbench:nlvd:resume', ...
              ['Cannot resume %s: the line at byte %d is not the header of an image in this ', ...
               'subset. Check the subset and that the file is UTF-8, or use another title. ', ...
               'The file is unchanged.'], path, starts(bad));
    end
end

function bytes = without_last_zeros(bytes)
    bytes = bytes(1:find([true, bytes ~= 0], 1, 'last') - 1);
end

function starts = block_starts(file)
    % The first block follows any byte-order mark and white space; the others start with a digit.
    chunk = read(file, chunk_size());
    mark = 3 * isequal(chunk(1:min(3, end)), uint8([239 187 191]));
    opening = [chunk(mark + 1:min(65536, end)), 0];
    first = mark + find(opening ~= 32 & (opening < 9 | opening > 13), 1) - 1;
    starts = [];
    offset = 0;
    while numel(chunk) > 1
        newlines = find(chunk(1:end - 1) == uint8(10));
        following = chunk(newlines + 1);
        starts = [starts, offset + newlines(following >= 48 & following <= 57)]; %#ok<AGROW>
        offset = offset + numel(chunk) - 1;
        chunk = [chunk(end), read(file, chunk_size())];
    end
    starts = [first, starts(starts > first)];
end

function answer = is_whole(block, noted_length, asked)
    if noted_length >= numel(block)
        answer = noted_length == numel(block);
        return
    end
    written = str2double(regexp(as_ascii(block), '\n[ \t]+\d+(?=[ \t]*:)', 'match'));
    answer = block(end) == 10 && covers_queries(written, asked);
end

function spans = read_journal(path)
    spans = zeros(0, 2);
    [journal, header] = twinbench.nlvd.resume.journal_of(path);
    if isfile(journal)
        content = as_ascii(twinbench.formats.files.read_raw(journal));
        if strncmp(content, header, numel(header))
            entries = regexp(content, '\d+ \d+\n', 'match');
            spans = reshape(sscanf(['', entries{:}], '%f'), 2, [])';
        end
    end
end

function copy_start(path, draft, count)
    % MATLAB cannot shorten a file in place.
    source = fopen(path, 'r');
    source_closer = onCleanup(@() fclose(source));
    [target, reason] = fopen(draft, 'w');
    if target < 0
        error('twinbench:file:write', '%s', reason);
    end
    target_closer = onCleanup(@() fclose(target));
    for offset = 0:chunk_size():count - 1
        fwrite(target, read(source, min(chunk_size(), count - offset)), 'uint8');
    end
    if fseek(target, 0, 'eof') ~= 0 || ftell(target) ~= count
        error('twinbench:file:write', 'the disk may be full');
    end
end

function bytes = read(file, count)
    bytes = reshape(fread(file, count, '*uint8'), 1, []);
end

function text = as_ascii(bytes)
    % REGEXP refuses invalid UTF-8 in Octave, and only ASCII matters here.
    text = char(min(bytes, 127));
end

function count = chunk_size()
    count = 2^24;
end

function answer = covers_queries(written, asked)
    % True if WRITTEN has each of the ASKED ids at least as often as it is asked.
    answer = numel(written) >= numel(asked);
    if answer && ~isempty(asked) && ~isequal(written(:), asked(:))
        [~, ~, place] = unique([written(:); asked(:)]);
        answer = all(accumarray(place(:), [ones(numel(written), 1); -ones(numel(asked), 1)]) >= 0);
    end
end
