function path = image_path(folder, name)
    %IMAGE_PATH Where the page NAME lies, or ''. As in Python, an absolute name stands by itself.

    if any(name(1) == '/\') || strncmp(name(2:end), ':', 1)
        folder = '';
    end
    path = twinbench.formats.files.find_file(folder, name);
end
