classdef mat_files
    %MAT_FILES The .mat form of the annotations, as the structs that JSONDECODE would give.

    methods (Static)

        function content = read_regions(path, subset)
            %READ_REGIONS The maps im2rid, rid2r and tid2p, from one struct or from indexed cells.
            variables = read_variables(path);
            if isfield(variables, 'region_description')
                content = variables.region_description;
                return
            end
            try
                variables = join_slices(variables);
                for map = {'im2rid', 'rid2r', 'tid2p'}
                    values = variables.([subset, '_', map{1}]);
                    index = variables.([subset, '_', map{1}, '_index']);
                    positions = struct2cell(index);
                    content.(map{1}) = cell2struct(reshape(values([positions{:}]), [], 1), ...
                                                   fieldnames(index), 1);
                end
            catch
                error('twinbench:nlvd:annotationLayout', ...
                      ['%s must hold region_description with the fields im2rid, rid2r and tid2p, or ', ...
                       'each of them as %s_<field> with %s_<field>_index.'], path, subset, subset);
            end
        end

        function queries = read_queries(path)
            %READ_QUERIES The text ids of each image from a level file.
            variables = read_variables(path);
            if ~isfield(variables, 'im2p')
                error('twinbench:nlvd:annotationLayout', ...
                      '%s must hold im2p, a struct with a list of text ids for each image.', path);
            end
            queries = variables.im2p;
        end

    end
end

function variables = read_variables(path)
    % The variables of a MAT file of version 7 or older, as a struct.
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

function variables = join_slices(variables)
    % Variables too large for MAT version 7 are saved in slices. They are joined last to first,
    % because a slice may itself have been sliced.
    if ~isfield(variables, 'sv_')
        return
    end
    for k = numel(variables.sv_):-1:1
        sliced = variables.sv_(k);
        slices = cellfun(@(name) reshape(variables.(name), [], 1), sliced.var, ...
                         'UniformOutput', false);
        variables.(sliced.name) = vertcat(slices{:});
    end
end
