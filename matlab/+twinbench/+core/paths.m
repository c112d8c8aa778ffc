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

    end
end
