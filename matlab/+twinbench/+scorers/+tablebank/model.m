classdef model
    %MODEL Run a model over the pages, saving its detections as they come.
    %   The results file is a valid COCO list after every page: a page is one line, written over the
    %   closing bracket together with a new one. What such a list cannot say, namely the pages on
    %   which the model found nothing and whether the run ended, is kept in a progress file beside it.

    methods (Static)

        function run_model(model, path, truth, images_dir, run)
            %RUN_MODEL Add to the results file PATH the pages that it does not cover yet.
            lock = twinbench.formats.WriterLock(path);
            releaser = onCleanup(@() lock.release());
            run_pages(model, path, truth, images_dir, run);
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
            listed = tree.member(1, 'empty_pages');
            ids = tree.numbers(tree.children(listed));
            if tree.kinds(listed) == '[' && all(ids == fix(ids) & abs(ids) < flintmax)
                progress.empty_pages = ids;
            end
        end

    end
end

function run_pages(model, path, truth, images_dir, run)
    % A model that starts with this many answers of the wrong form will give no other.
    most_false_starts = 10;
    [answered, empty, file.has_records] = resume(path, truth, run);
    waiting = twinbench.core.groups.where(~ismember(truth.image_id, [answered; empty]));
    run.note('resumed-pages', numel(truth.image_id) - numel(waiting));

    file.path = path;
    file.byte_count = [];
    [unreadable, malformed] = deal({}, []);
    advance = twinbench.core.progress.start('Running the model', numel(waiting));
    for k = 1:numel(waiting)
        page = waiting(k);
        name = truth.file_name{page};
        image_file = twinbench.scorers.tablebank.lines.image_path(images_dir, name);
        pixels = twinbench.scorers.tablebank.lines.read_page(image_file);
        if isempty(pixels)
            unreadable{end + 1} = name; %#ok<AGROW>
            advance(1);
            continue
        elseif isempty(file.byte_count)
            file.byte_count = open_for_appending(path, empty);
        end
        [answer.boxes, answer.scores] = model(repmat(pixels, [1, 1, 3 / size(pixels, 3)]));
        [values, ~, is_well_formed] = twinbench.formats.box_lists.answer_rows(answer);
        if ~is_well_formed
            malformed(end + 1) = page; %#ok<AGROW>
            if numel(malformed) == most_false_starts && ~file.has_records && isempty(empty)
                error('twinbench:tablebank:model', ...
                      ['The model''s first %d answers, from that for %s on, have the wrong form. It ', ...
                       'must give boxes, as n rows (x1, y1, x2, y2), and n scores; n may be 0.'], ...
                      most_false_starts, truth.file_name{malformed(1)});
            end
        elseif isempty(values)
            empty(end + 1, 1) = truth.image_id(page); %#ok<AGROW>
            write_progress(path, empty, false);
        else
            file = save_page(file, truth, page, values, run);
        end
        advance(1);
    end

    if numel(unreadable) == numel(truth.image_id)
        error('twinbench:tablebank:images', ...
              '%s has no readable image of any page, such as %s. Check images_dir.', ...
              images_dir, unreadable{1});
    end
    % These are saved last, so that a run that is stopped to mend the model tries them again.
    for page = malformed
        file = save_page(file, truth, page, NaN(1, 5), run);
    end
    run.note('unseen-pages', numel(unreadable), unreadable);
    progress = twinbench.scorers.tablebank.model.read_progress(path);
    if progress.is_unfinished
        write_progress(path, empty, true);
    end
end

function file = save_page(file, truth, page, values, run)
    values(:, 3:4) = values(:, 3:4) - values(:, 1:2);
    is_sound = twinbench.scorers.tablebank.results.are_sound(values);
    run.note('bad-answers', ~all(is_sound), 'first', truth.file_name{page});
    % A faulty detection gets a null bbox, so that whoever reads the file sets it aside.
    values(~is_sound, 1:4) = NaN;
    values(~isfinite(values)) = NaN;
    tables = [str2double(truth.chosen(cellfun(@(one) all(one >= '0' & one <= '9'), truth.chosen))); 1];
    form = ',{"image_id":%d,"category_id":%d,"bbox":[%.17g,%.17g,%.17g,%.17g],"score":%.17g}';
    text = sprintf(form, [repmat([truth.image_id(page), tables(1)], size(values, 1), 1), values]');
    text = regexprep(text, '\[NaN[^\]]*\]|NaN', 'null');
    bytes = uint8([text(2 - file.has_records:end), newline]);
    file.byte_count = append_line(file.path, file.byte_count, bytes);
    file.has_records = true;
end

function [answered, empty, has_records] = resume(path, truth, run)
    % The ids of the pages with and known to be without detections, and whether any is saved.
    has_records = false;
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
        saved = twinbench.scorers.tablebank.results.read_results(path, truth, run.aside());
    catch failure
        interrupted = strcmp(failure.identifier, 'twinbench:file:json') && progress.is_unfinished;
        if ~(interrupted && drop_torn_line(path))
            rethrow(failure);
        end
        saved = twinbench.scorers.tablebank.results.read_results(path, truth, run.aside());
    end
    is_faulty = isnan(saved.detections.box(:, 1));
    is_foreign = ~isempty(is_faulty) && all(is_faulty) && ~isfile([path, '.progress']);
    if is_foreign || saved.uses_names
        error('twinbench:tablebank:results', ...
              '%s is not a list of detections by image id, so a model cannot add to it. Name a new file.', ...
              path);
    end
    answered = truth.image_id(saved.pages, 1);
    has_records = saved.record_count > 0;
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
    body = uint8('[]');
    if isfile(path)
        body = twinbench.formats.text.read_bytes(path);
        body = body(find(body > 32, 1):find(body > 32, 1, 'last'));
    end
    if body(end) == uint8(']')
        body = body(1:find(body(1:end - 1) > 32 & body(1:end - 1) ~= uint8(','), 1, 'last'));
    else
        % A list of one may have been saved as its member.
        body = [uint8('['), body];
    end
    % First, so that a progress file left from a deleted run is never paired with the new list.
    write_progress(path, empty, false);
    bytes = [body, uint8(10), closing()];
    twinbench.formats.output.write_whole(path, bytes);
    byte_count = numel(bytes);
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
