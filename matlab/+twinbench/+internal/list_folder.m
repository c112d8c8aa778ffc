function names = list_folder(folder)
    %LIST_FOLDER The names in a folder as a sorted cell row, without those that start with a dot.

    if twinbench.internal.is_octave()
        % Octave's DIR reads brackets in a path as a pattern, and is slow.
        names = readdir(folder);
    else
        listing = dir(folder);
        names = {listing.name};
    end
    names = sort(reshape(names(~strncmp(names, '.', 1)), 1, []));
end
