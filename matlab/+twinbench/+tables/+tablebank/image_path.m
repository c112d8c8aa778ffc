function path = image_path(folder, name)
    %IMAGE_PATH Where the page NAME lies. As in Python, an absolute name stands by itself.

    path = name;
    if ~any(name(1) == '/\') && ~strncmp(name(2:end), ':', 1)
        path = fullfile(folder, name);
    end
end
