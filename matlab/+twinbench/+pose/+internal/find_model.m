function path = find_model(folder, name)
    %FIND_MODEL The model file of this NAME in the most preferred format, or ''.

    for suffix = {'.xyz', '.ply', '.obj'}
        path = twinbench.internal.find_file(folder, [name, suffix{1}]);
        if ~isempty(path)
            return
        end
    end
end
