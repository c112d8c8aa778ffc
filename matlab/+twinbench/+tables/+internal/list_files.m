function [paths, names] = list_files(folder, ending, depth)
    %LIST_FILES The files whose names end in ENDING, whatever the letter case, in byte order.
    %   PATHS and NAMES (without the folder) are cell columns. DEPTH is how many levels of
    %   subfolders to search: 0 for none, Inf for all. Hidden names and __MACOSX are left out. A
    %   folder that links lead to more than once is searched once. A name with .gz added counts too,
    %   unless the plain file lies beside it.

    if ~isfolder(folder)
        error('twinbench:file:missing', 'There is no folder %s. Check the path.', folder);
    end
    [paths, names, seen] = deal(cell(0, 1));
    waiting = {folder};
    levels = 0;
    k = 0;
    while k < numel(waiting)
        k = k + 1;
        current = waiting{k};
        resolved = real_path(current);
        if any(strcmp(resolved, seen))
            continue
        end
        seen{end + 1} = resolved; %#ok<AGROW>
        if current(end) ~= '/' && current(end) ~= filesep
            current(end + 1) = filesep; %#ok<AGROW>
        end
        entries = twinbench.internal.list_folder(current);
        entries = reshape(entries(~twinbench.tables.internal.is_litter(entries)), [], 1);
        inside = cellfun(@(name) [current, name], entries, 'UniformOutput', false);
        is_folder = logical(cellfun(@isfolder, inside));
        wanted = ~is_folder & twinbench.tables.internal.has_ending(entries, ending);
        packed = ~is_folder & twinbench.tables.internal.has_ending(entries, [ending, '.gz']);
        if any(packed)
            plain = twinbench.tables.internal.without_ending(entries(packed), '');
            wanted(packed) = ~ismember(plain, entries(wanted));
        end
        paths = [paths; inside(wanted, 1)]; %#ok<AGROW>
        names = [names; entries(wanted, 1)]; %#ok<AGROW>
        if levels(k) < depth
            waiting = [waiting; inside(is_folder, 1)]; %#ok<AGROW>
            levels(end + 1:numel(waiting)) = levels(k) + 1;
        end
    end
    [~, order] = sort(paths);
    paths = paths(order, 1);
    names = names(order, 1);
end

function resolved = real_path(folder)
    if twinbench.internal.is_octave()
        resolved = canonicalize_file_name(folder);
    else
        listing = dir(folder);
        resolved = folder;
        if ~isempty(listing)
            resolved = listing(1).folder;
        end
    end
end
