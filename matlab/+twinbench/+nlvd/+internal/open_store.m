function store = open_store(folder, subset)
    %OPEN_STORE The subset's STORE, or [] if the annotation files are to be read.

    store = [];
    path = fullfile(folder, [subset, '_region_description.h5']);
    if ~isfile(path)
        return
    end
    sources = twinbench.scorers.nlvd.annotations.source_files(folder, subset);
    file = twinbench.scorers.nlvd.ColumnFile(path);
    advice = 'Run `twinbench nlvd pack` on its folder again';
    if isempty(file.header)
        identifier = 'twinbench:nlvd:storeVersion';
        message = sprintf(['%s is a store of version %d, but this twinbench reads version 1. ', ...
                           '%s, or upgrade twinbench.'], path, file.version, advice);
    else
        if ~strcmp(file.header.subset, subset)
            file.refuse_as_damaged();
        end
        changed = first_changed(sources, file.header.sources);
        if isempty(changed)
            store = twinbench.scorers.nlvd.Store(file);
            return
        end
        if ~isfield(sources, 'regions')
            advice = ['Put back the region file, which is missing. ', advice];
        end
        identifier = 'twinbench:nlvd:storeStale';
        message = sprintf('%s is stale: it was not made from the present %s. %s.', ...
                          path, twinbench.formats.files.file_name(changed), advice);
    end
    if ~isfield(sources, 'regions')
        error(identifier, '%s', message);
    end
    warning(identifier, '%s The annotation files are read in its place.', message);
end

function changed = first_changed(sources, stamps)
    changed = '';
    for role = reshape(fieldnames(sources), 1, [])
        stamp = stamps(strcmp({stamps.role}, role{1}));
        if isempty(stamp) || ~is_as_stamped(sources.(role{1}), stamp)
            changed = sources.(role{1});
            return
        end
    end
end

function same = is_as_stamped(path, stamp)
    [file, reason] = fopen(path, 'r');
    if file < 0
        error('twinbench:file:read', 'Cannot read %s: %s.', path, reason);
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    same = ftell(file) == stamp.bytes;
    % A small file is always compared by content, which costs little.
    if same && ~(stamp.bytes > 2^24 && is_untouched(path, stamp))
        frewind(file);
        total = 0;
        for k = 1:ceil(stamp.bytes / 2^20)
            total = twinbench.nlvd.internal.store_checksum(fread(file, 2^20, '*uint8'), total);
        end
        same = total == stamp.checksum;
    end
end

function untouched = is_untouched(path, stamp)
    % MATLAB cannot see when a file's status changed, and an editor can set back the other time.
    untouched = false;
    if twinbench.core.interpreter.is_octave()
        status = stat(path);
        untouched = isequal([status.mtime; status.ctime; status.ino], stamp.status);
    end
end
