function kernels = mex_kernels(backend)
    %MEX_KERNELS The names of the kernels that have a MEX binding for native or cuda, as a row.

    extensions = struct('native', '.cpp', 'cuda', '.cu');
    folder = fullfile(twinbench.internal.shared_folder(), 'native', 'mex');
    names = twinbench.internal.list_folder(folder);
    kernels = regexprep(names(endsWith(names, extensions.(backend))), '\.\w+$', '');
end
