classdef folders
    %FOLDERS Find a benchmark's files in a folder, without the litter that file managers leave.

    methods (Static)

        function [paths, names] = list_files(folder, ending, depth, run)
            %LIST_FILES The files whose names end in ENDING, whatever the letter case, in byte order.
            %   PATHS and NAMES (without the folder) are cell columns. DEPTH is how many levels of
            %   subfolders to search: 0 for none, Inf for all. Hidden names and __MACOSX are left out. A
            %   folder that links lead to more than once is searched once. A name with .gz added counts too,
            %   unless the plain file lies beside it, which RUN hears of if it is given and not [].

            if isfile(folder)
                error('twinbench:file:missing', ...
                      '%s is a file, but a folder is needed here. If it is an archive, unpack it.', folder);
            elseif ~isfolder(folder)
                error('twinbench:file:missing', 'There is no folder %s. Check the path.', folder);
            end
            [paths, names, seen] = deal(cell(0, 1));
            hidden = cell(0, 2);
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
                entries = twinbench.core.paths.list_folder(current);
                entries = reshape(entries(~twinbench.formats.folders.is_litter(entries)), [], 1);
                inside = cellfun(@(name) [current, name], entries, 'UniformOutput', false);
                is_folder = logical(cellfun(@isfolder, inside));
                wanted = ~is_folder & twinbench.formats.folders.has_ending(entries, ending);
                packed = ~is_folder & twinbench.formats.folders.has_ending(entries, [ending, '.gz']);
                if any(packed)
                    plain = twinbench.formats.folders.without_ending(entries(packed), '');
                    wanted(packed) = ~ismember(plain, entries(wanted));
                    hidden = [hidden; inside(packed & ~wanted, 1), entries(packed & ~wanted, 1)]; %#ok<AGROW>
                end
                paths = [paths; inside(wanted, 1)]; %#ok<AGROW>
                names = [names; entries(wanted, 1)]; %#ok<AGROW>
                if levels(k) < depth
                    waiting = [waiting; inside(is_folder, 1)]; %#ok<AGROW>
                    levels(end + 1:numel(waiting)) = levels(k) + 1;
                end
            end
            if nargin > 3 && ~isempty(run)
                [~, order] = sort(hidden(:, 1));
                run.note('hidden-gzip', numel(order), hidden(order, 2));
            end
            [~, order] = sort(paths);
            paths = paths(order, 1);
            names = names(order, 1);
        end

        function stems = without_ending(names, ending)
            %WITHOUT_ENDING The names, in a cell, of files from LIST_FILES without ENDING and any .gz.

            stems = names;
            cut = numel(ending) + 3 * twinbench.formats.folders.has_ending(names, '.gz');
            for k = 1:numel(names)
                stems{k} = names{k}(1:end - cut(k));
            end
        end

        function litter = is_litter(names)
            %IS_LITTER Mark the names, in a cell, that are hidden or that macOS adds to an archive.

            litter = strcmp(names, '__MACOSX') | ...
                (strncmp(names, '.', 1) & ~strcmp(names, '.') & ~strcmp(names, '..'));
        end

        function found = has_ending(names, ending)
            %HAS_ENDING Mark the names, in a cell, that end in ENDING, whatever the letter case.

            n = numel(ending);
            found = cellfun(@(name) numel(name) >= n && strcmpi(name(end - n + 1:end), ending), names);
            found = logical(found);
        end

    end
end

function resolved = real_path(folder)
    if twinbench.core.interpreter.is_octave()
        resolved = canonicalize_file_name(folder);
    else
        listing = dir(folder);
        resolved = folder;
        if ~isempty(listing)
            resolved = listing(1).folder;
        end
    end
end
