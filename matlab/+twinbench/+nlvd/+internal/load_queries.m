function queries = load_queries(folder, level, run)
    %LOAD_QUERIES The text ids asked of each test image at level 1 or 2, in fields x<image id>.

    if nargin < 3
        run = [];
    end
    name = sprintf('level%d_im2p', level);
    path = twinbench.formats.files.find_file(folder, [name, '.json']);
    if ~isempty(path)
        queries = twinbench.formats.json.read_json(path, run);
    else
        path = twinbench.formats.files.find_file(folder, [name, '.mat']);
        if isempty(path)
            twinbench.nlvd.internal.missing_data('%s has no %s.json or %s.mat.', ...
                                                 folder, name, name);
        end
        variables = twinbench.nlvd.internal.read_mat(path);
        if ~isfield(variables, 'im2p')
            error('twinbench:nlvd:annotationLayout', ...
                  '%s must hold im2p, a struct with a list of text ids for each image.', path);
        end
        queries = variables.im2p;
    end
    queries = twinbench.nlvd.internal.id_lists(queries, path, ...
                                               'each image id to a list of text ids');
    twinbench.nlvd.internal.check_image_keys(queries, path);
end
