classdef NamedFiles
    %NAMEDFILES The files NAME + ENDING in a folder and its direct subfolders.
    %   One in the folder itself hides those in subfolders.

    properties (SetAccess = private)
        names  % The distinct names, as a sorted cell column.
    end

    properties (Access = private)
        paths
        name_of
        is_direct
    end

    methods

        function self = NamedFiles(folder, ending)
            [self.paths, files] = twinbench.formats.folders.list_files(folder, ending, 1);
            self.name_of = twinbench.formats.folders.without_ending(files, ending);
            self.is_direct = cellfun('length', self.paths) - cellfun('length', files) <= ...
                numel(folder) + 1;
            self.names = reshape(unique(self.name_of(~cellfun('isempty', self.name_of))), [], 1);
        end

        function path = path_of(self, name)
            %PATH_OF A document's file, or ''. Two that could be meant are an error.
            found = strcmp(name, self.name_of);
            if any(found & self.is_direct)
                found = found & self.is_direct;
            end
            found = self.paths(found);
            if numel(found) > 1
                error('twinbench:icdar13:duplicate', ...
                      ['%s and %s are both for %s. Remove one, or name the folder that holds ', ...
                       'the one you mean.'], found{1:2}, name);
            end
            path = ['', found{:}];
        end

    end
end
