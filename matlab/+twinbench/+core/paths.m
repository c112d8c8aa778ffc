classdef paths
    %PATHS Where the files that both languages share lie.

    methods (Static)

        function [folder, checkout] = shared_folder()
            %SHARED_FOLDER The folder of the files that both languages share, such as the catalog.
            %   [FOLDER, CHECKOUT] = SHARED_FOLDER() also gives the checkout's folder, which is empty for
            %   an installed copy.

            code = fileparts(fileparts(fileparts(mfilename('fullpath'))));
            % Beside the package, because MATLAB keeps folders inside one off the path.
            folder = fullfile(code, 'twinbench_shared');
            checkout = '';
            if ~isfolder(folder)
                checkout = fileparts(code);
                folder = fullfile(checkout, 'shared');
            end
        end

        function names = list_folder(folder)
            %LIST_FOLDER The names in a folder as a sorted cell row, without those that start with a dot.

            if twinbench.core.interpreter.is_octave()
                % Octave's DIR reads brackets in a path as a pattern, and is slow.
                names = readdir(folder);
            else
                listing = dir(folder);
                names = {listing.name};
            end
            names = sort(reshape(names(~strncmp(names, '.', 1)), 1, []));
        end

        function path = absolute(path, start)
            %ABSOLUTE A path that stays right when the current folder changes.
            %   A relative one follows START, a folder with its last separator, if that is given.
            if ~ispc() && (strcmp(path, '~') || strncmp(path, '~/', 2))
                path = [getenv('HOME'), path(2:end)];
            elseif isempty(regexp(char(min(double(path), 127)), '^([/\\]|[A-Za-z]:)', 'once'))
                if nargin < 2
                    path = fullfile(pwd(), path);
                else
                    path = [start, path];
                end
            end
        end

    end
end
