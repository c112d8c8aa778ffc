function varargout = addpath(varargin)
    %ADDPATH Add the checked copy of a folder in place of the folder itself.
    [checkout, copy] = rule_folders();
    for k = find(cellfun(@(given) ischar(given) && isfolder(given), varargin))
        folder = canonicalize_file_name(varargin{k});
        if any(strcmp(folder, fullfile(checkout, {'matlab', 'tests/matlab', 'tools/matlab_rules/runs'})))
            varargin{k} = [copy, folder(numel(checkout) + 1:end)];
        end
    end
    [varargout{1:nargout}] = builtin('addpath', varargin{:});
end
