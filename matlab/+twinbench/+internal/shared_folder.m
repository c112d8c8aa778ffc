function folder = shared_folder()
    %SHARED_FOLDER The folder of the files that both languages share, such as the catalog.

    package = fileparts(fileparts(mfilename('fullpath')));
    folder = fullfile(fileparts(fileparts(package)), 'shared');
end
