classdef NamedFiles
    %NAMEDFILES The files NAME + ENDING in a folder and its direct subfolders.
    %   One hides any deeper ones. They are results if RUN is given, and then an archive may stand for
    %   the folder.

    properties (SetAccess = private)
        files  % All of them; see twinbench.formats.listings.
        names  % The distinct names, as a sorted cell column.
    end

    properties (Access = private)
        name_of
    end

    methods

        function self = NamedFiles(folder, ending, run)
            if nargin > 2
                self.files = twinbench.formats.listings.list_results(folder, ending, 1, run);
            else
                self.files = twinbench.formats.listings.list_folder(folder, ending, 1);
            end
            self.name_of = twinbench.formats.folders.without_ending(self.files.names, ending);
            self.names = reshape(unique(self.name_of(~cellfun('isempty', self.name_of))), [], 1);
        end

        function found = rows_of(self, name)
            %ROWS_OF A document's file, if any, and then those it hides. Two as deep are an error.
            found = find(strcmp(name, self.name_of));
            if numel(found) > 1
                sources = self.files.sources;
                [depth, order] = sort(cellfun(@(path) nnz(path == '/' | path == filesep), sources(found)));
                found = found(order);
                if depth(1) == depth(2)
                    error('twinbench:icdar13:duplicate', ...
                          ['%s and %s are both for %s. Remove one, or name the folder that holds ', ...
                           'the one you mean.'], sources{found(1:2)}, name);
                end
            end
        end

        function path = path_of(self, name)
            %PATH_OF The path of a document's file in a folder, or ''.
            found = self.rows_of(name);
            path = '';
            if ~isempty(found)
                path = self.files.sources{found(1)};
            end
        end

    end
end
