function [names, stems, suffixes] = names_in(folder)
    %NAMES_IN A folder's sorted entries, with their stems and lower-case suffixes, as cell rows.
    %   There are none if the folder does not exist.

    names = cell(1, 0);
    if isfolder(folder)
        names = twinbench.internal.list_folder(folder);
    end
    [~, stems, suffixes] = cellfun(@fileparts, names, 'UniformOutput', false);
    suffixes = lower(suffixes);
end
