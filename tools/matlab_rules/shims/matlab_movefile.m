function [moved, reason] = matlab_movefile(source, target, ~)
    %MATLAB_MOVEFILE No shell reads the names, and a file that is moved to a folder goes into it.
    if isfolder(target)
        [~, stem, extension] = fileparts(source);
        target = fullfile(target, [stem, extension]);
    end
    [status, reason] = rename(source, target);
    moved = status == 0;
    assert(moved || nargout > 0, 'MATLAB:MOVEFILE:OSError', '%s', reason);
end
