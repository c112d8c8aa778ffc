function variables = read_mat(path)
    %READ_MAT The variables of a MAT file of version 7 or older, as a struct.

    try
        file = fopen(path, 'r');
        header = fread(file, [1 128], '*uint8');
        fclose(file);
        version = double(header(125:end));
        % MATLAB could read 7.3, but Python and Octave cannot, and a folder must serve all three.
        if ~isequal(version, [0 2 73 77]) && ~isequal(version, [2 0 77 73])
            variables = load(path, '-mat');
            return
        end
    catch failure
        error('twinbench:nlvd:matFile', ...
              '%s cannot be read as a MAT file (%s). Download or save it again.', ...
              path, failure.message);
    end
    error('twinbench:nlvd:matVersion', ...
          ['%s is a MAT 7.3 (HDF5) file. Save it with save(..., ''-v7''), or use the ', ...
           'JSON form.'], path);
end
