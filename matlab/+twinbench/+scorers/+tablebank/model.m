classdef model
    %MODEL Run a model over the pages, saving its detections as they come.
    %   The results file is a valid COCO list after every page: a page is one line, written over the
    %   closing bracket together with a new one. What such a list cannot say, namely the pages on
    %   which the model found nothing and whether the run ended, is kept in a progress file beside it.

    methods (Static)

        function run_model(model, path, truth, images_dir, run)
            %RUN_MODEL Add to the results file PATH the pages that it does not cover yet.
            [answered, empty] = resume(path, truth);
            waiting = twinbench.core.groups.where(~ismember(truth.image_id, [answered; empty]));
            run.note('resumed-pages', numel(truth.image_id) - numel(waiting));

            has_records = ~isempty(answered);
            byte_count = [];
            seen = false(size(waiting));
            for k = 1:numel(waiting)
                name = truth.file_name{waiting(k)};
                image_id = truth.image_id(waiting(k));
                file = twinbench.scorers.tablebank.lines.image_path(images_dir, name);
                pixels = twinbench.scorers.tablebank.lines.read_page(file);
                seen(k) = ~isempty(pixels);
                if ~seen(k)
                    continue
                end
                if isempty(byte_count)
                    byte_count = open_for_appending(path, empty);
                end
                [answer.boxes, answer.scores] = model(repmat(pixels, [1, 1, 3 / size(pixels, 3)]));
                source = ['The model''s answer for ', name];
                records = twinbench.scorers.tablebank.coco.sized_rows(answer, source, 'tablebank:model');
                if isempty(records)
                    empty(end + 1, 1) = image_id; %#ok<AGROW>
                    write_progress(path, empty, false);
                else
                    byte_count = append_line(path, byte_count, line_of(image_id, records, has_records));
                    has_records = true;
                end
            end

            unreadable = truth.file_name(waiting(~seen));
            if numel(unreadable) == numel(truth.image_id)
                error('twinbench:tablebank:images', '%s has no readable image of any page, such as %s.', ...
                      images_dir, unreadable{1});
            end
            run.note('unseen-pages', numel(unreadable), unreadable);
            progress = twinbench.scorers.tablebank.model.read_progress(path);
            if progress.is_unfinished
                write_progress(path, empty, true);
            end
        end

        function progress = read_progress(path)
            %READ_PROGRESS Read the progress file of the results file PATH.
            %   PROGRESS has is_later (of a format that this release does not know), is_unfinished and
            %   empty_pages. A missing or damaged file only means that the empty pages are run again.
            progress = struct('is_later', false, 'is_unfinished', false, 'empty_pages', zeros(0, 1));
            if ~isfile([path, '.progress'])
                return
            end
            try
                tree = twinbench.formats.JsonTree([path, '.progress']);
            catch
                return
            end
            version_node = tree.member(1, 'format');
            progress.is_later = version_node > 0 && tree.numbers(version_node) ~= 1;
            progress.is_unfinished = tree.kinds(tree.member(1, 'finished')) == 'f';
            ids = tree.numbers(tree.children(tree.member(1, 'empty_pages')));
            if all(ids == fix(ids))
                progress.empty_pages = ids;
            end
        end

    end
end

function [answered, empty] = resume(path, truth)
    % The ids of the pages that have detections, and of those known to have none.
    answered = zeros(0, 1);
    empty = zeros(0, 1);
    if ~isfile(path) && ~isfolder(path)
        return
    end
    progress = twinbench.scorers.tablebank.model.read_progress(path);
    if progress.is_later
        error('twinbench:tablebank:progress', ...
              '%s.progress comes from a later release of twinbench. Upgrade.', path);
    end
    try
        saved = twinbench.scorers.tablebank.coco.read_results(path, twinbench.core.Run.of('tablebank'));
    catch failure
        interrupted = strcmp(failure.identifier, 'twinbench:file:json') && progress.is_unfinished;
        if ~(interrupted && drop_torn_line(path))
            rethrow(failure);
        end
        saved = twinbench.scorers.tablebank.coco.read_results(path, twinbench.core.Run.of('tablebank'));
    end
    twinbench.scorers.tablebank.coco.require_a_match(path, saved.image_id, truth);
    answered = saved.image_id;
    empty = progress.empty_pages;
end

function dropped = drop_torn_line(path)
    % Undo a write that was cut short; DROPPED is false if the damage is of another kind.
    bytes = twinbench.formats.text.read_bytes(path);
    last = 1 + find(ismember(bytes(1:end - 1), uint8('}[')) & bytes(2:end) == 10, 1, 'last');
    dropped = false;
    if ~isempty(last)
        rest = bytes(last + 1:find(bytes, 1, 'last'));
        dropped = isempty(rest) || (any(rest(1) == uint8(',{]')) && all(rest(1:end - 1) ~= 10));
    end
    if dropped
        twinbench.formats.output.write_whole(path, [bytes(1:last), closing()]);
    end
end

function byte_count = open_for_appending(path, empty)
    % Put the closing bracket on a line of its own, and keep every record.
    body = uint8('[');
    if isfile(path)
        body = twinbench.formats.text.read_bytes(path);
        body = body(1:find(body == uint8(']'), 1, 'last') - 1);
        body = body(1:find(body > 32 & body ~= uint8(','), 1, 'last'));
    end
    % First, so that a progress file left from a deleted run is never paired with the new list.
    write_progress(path, empty, false);
    bytes = [body, uint8(10), closing()];
    twinbench.formats.output.write_whole(path, bytes);
    byte_count = numel(bytes);
end

function bytes = line_of(image_id, records, follows_another)
    form = ',{"image_id":%d,"category_id":1,"bbox":[%.17g,%.17g,%.17g,%.17g],"score":%.17g}';
    text = sprintf(form, [repmat(image_id, size(records, 1), 1), records]');
    bytes = uint8([text(2 - follows_another:end), newline]);
end

function byte_count = append_line(path, byte_count, bytes)
    [file, reason] = fopen(path, 'r+');
    if file < 0
        error('twinbench:file:write', 'Cannot write %s: %s.', path, reason);
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    if ftell(file) ~= byte_count
        error('twinbench:file:write', ...
              'Something else is writing to %s. Give each run a file of its own.', path);
    end
    fseek(file, byte_count - numel(closing()), 'bof');
    fwrite(file, [bytes, closing()], 'uint8');
    byte_count = byte_count + numel(bytes);
    % A full disk may show only when the buffer is flushed, which seeking forces.
    if fseek(file, 0, 'eof') ~= 0 || ftell(file) ~= byte_count
        error('twinbench:file:write', 'Cannot write %s: the disk may be full.', path);
    end
end

function write_progress(path, empty, finished)
    ids = sprintf('%d,', empty);
    text = sprintf('{"format":1,"finished":%s,"empty_pages":[%s]}\n', ...
                   twinbench.core.options.value_text(finished), ids(1:end - 1));
    twinbench.formats.output.write_whole([path, '.progress'], text);
end

function bytes = closing()
    bytes = uint8([']', newline]);
end
