function [folder, cleanup] = scratch_folder()
    %SCRATCH_FOLDER Make an empty folder that lasts as long as the variable CLEANUP.
    assert(nargout == 2, 'testing:usage', 'Keep both outputs, or the folder is removed at once.');
    folder = tempname();
    mkdir(folder);
    cleanup = onCleanup(@() remove_folder(folder));
end

function remove_folder(folder)
    if exist('OCTAVE_VERSION', 'builtin')
        confirm_recursive_rmdir(false, 'local');
    end
    rmdir(folder, 's');
end
