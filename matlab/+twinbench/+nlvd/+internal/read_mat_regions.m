function content = read_mat_regions(path, subset)
    %READ_MAT_REGIONS The maps im2rid, rid2r and tid2p, from one struct or from indexed cells.

    variables = twinbench.nlvd.internal.read_mat(path);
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
