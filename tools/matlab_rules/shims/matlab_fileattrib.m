function [exists, details] = matlab_fileattrib(path)
    %MATLAB_FILEATTRIB The full name of a file, or the reason why there is none.
    [name, status, details] = canonicalize_file_name(path);
    exists = status == 0;
    if exists
        details = struct('Name', name);
    end
end
