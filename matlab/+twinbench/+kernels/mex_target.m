function target = mex_target(kernel, backend)
    %MEX_TARGET The source of a MEX file, its name, and the folders where it may lie.
    %   The name holds a checksum of the interpreter's version and one of the source with all
    %   that it includes, so a stale or foreign file is never loaded. It is empty if KERNEL has no
    %   such BACKEND. The first folder lies beside the sources; the second is the user's own, for
    %   a copy of twinbench that cannot be written to. The field built lists those that hold it.

    native = fullfile(twinbench.internal.shared_folder(), 'native');
    extensions = struct('native', '.cpp', 'cuda', '.cu');
    target.source = fullfile(native, 'mex', [kernel, extensions.(backend)]);
    target.folders = {fullfile(native, 'build'), fullfile(user_cache(), 'twinbench')};
    interpreter = twinbench.internal.checksum({{version(), computer(), mexext()}});
    target.prefix = sprintf('twinbench_%s_%s_%s_', kernel, backend, interpreter);
    target.name = '';
    target.built = {};
    if isfile(target.source)
        target.name = [target.prefix, twinbench.internal.checksum(sources(target.source))];
        files = fullfile(target.folders, [target.name, '.', mexext()]);
        target.built = target.folders(isfile(files));
    end
end

function contents = sources(file)
    bytes = twinbench.internal.read_raw(file);
    included = regexp(char(bytes(bytes < 128)), '#include "([^"]+)"', 'tokens');
    contents = {bytes};
    % A row, because MATLAB's FOR runs once over an empty column.
    for name = reshape(unique([included{:}, {}]), 1, [])
        path = fullfile(fileparts(file), name{1});
        if isfile(path)
            contents = [contents, sources(path)]; %#ok<AGROW>
        end
    end
end

function folder = user_cache()
    folder = getenv('XDG_CACHE_HOME');
    if isempty(folder) && ispc()
        folder = getenv('LOCALAPPDATA');
    elseif isempty(folder)
        folder = fullfile(getenv('HOME'), '.cache');
    end
end
