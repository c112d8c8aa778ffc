classdef toolbox
    %TOOLBOX The toolbox folder, which holds annotations/, images/ and results/.

    methods (Static)

        function root = toolbox_root(root)
            %TOOLBOX_ROOT The folder that holds annotations/, images/ and results/.
            %   It is ROOT, else TWINBENCH_ROOT, else the current folder if it has annotations/, else the
            %   checkout; an installed copy has none, and keeps to the current folder. The path is absolute,
            %   so that it outlives a change of the current folder.
            if nargin < 1
                root = [];
            end
            if isempty(root)
                root = getenv('TWINBENCH_ROOT');
            end
            [~, checkout] = twinbench.core.paths.shared_folder();
            if ~isempty(root)
                root = twinbench.scorers.nlvd.annotations.absolute_path(root);
            elseif isempty(checkout) || isfolder(fullfile(pwd(), 'annotations'))
                root = pwd();
            else
                root = checkout;
            end
        end

        function folder = annotation_folder(root, dataset)
            %ANNOTATION_FOLDER The folder <root>/annotations/<dataset>, which must exist.
            folder = fullfile(twinbench.nlvd.toolbox.toolbox_root(root), 'annotations', ...
                              inner_path(dataset, 'dataset name'));
            if ~isfolder(folder)
                message = ['There is no annotation folder %s. The root is the root argument, else ', ...
                           'TWINBENCH_ROOT, else the current folder if it has annotations/, else the ', ...
                           'checkout (in an installed copy, the current folder).'];
                twinbench.scorers.nlvd.annotations.missing_data(sprintf(message, folder));
            end
        end

        function folder = result_folder(root, dataset, title)
            %RESULT_FOLDER The folder <root>/results/<dataset>/<title>, without creating it.
            folder = fullfile(twinbench.nlvd.toolbox.toolbox_root(root), 'results', ...
                              inner_path(dataset, 'dataset name'), ...
                              inner_path(title, 'title'));
        end

    end
end

function name = inner_path(name, role)
    % Check that NAME stays inside the folder it is joined to, on every platform.
    shown = ['a ', class(name)];
    if ischar(name) && size(name, 1) <= 1
        shown = ['''', name, ''''];
        % Windows drops trailing dots and spaces, which would make '.. ' the parent folder.
        enclosed = ['/', regexprep(name, '[/\\]+$', ''), '/'];
        leaves = ~isempty(regexp(enclosed, '^/[A-Za-z]:|[/\\][. ]*[/\\]', 'once'));
        if ~leaves && all(double(name) >= 32)
            return
        end
    end
    error('twinbench:nlvd:folderName', ...
          ['The %s must be a folder name, or several joined by ''/'', without ''..'', ', ...
           'a drive or a leading slash; got %s.'], role, shown);
end
