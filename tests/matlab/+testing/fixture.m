function path = fixture(varargin)
    %FIXTURE The path of a file or folder under shared/fixtures, given in parts.
    suite = fileparts(fileparts(mfilename('fullpath')));
    path = fullfile(fileparts(fileparts(suite)), 'shared', 'fixtures', varargin{:});
end
