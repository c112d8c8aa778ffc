function text = doctor()
    %DOCTOR Say which back ends work here, and how to get the others.
    %   twinbench.doctor prints a line for each of portable, native and cuda.
    %
    %   TEXT = twinbench.doctor() returns those lines instead.
    %
    %   See also twinbench.build_mex, twinbench.selftest.

    twinbench.kernels.backends.load_mex();
    common = twinbench.core.catalog.common();
    interpreters = {'MATLAB', 'Octave'};
    lines = {sprintf('twinbench %s on %s %s, cores: %d', common.version, ...
                     interpreters{1 + twinbench.core.interpreter.is_octave()}, version(), ...
                     twinbench.kernels.backends.core_count()), ...
             'portable  yes  plain MATLAB code', verdict('native'), verdict('cuda')};
    if nargout > 0
        text = strjoin(lines, newline);
    else
        fprintf('%s\n', lines{:});
    end
end

function line = verdict(backend)
    details = {};
    for kernel = twinbench.kernels.backends.mex_kernels(backend)
        found = twinbench.kernels.backends.load_mex(kernel{1}, backend);
        if ~isempty(found.obstacle)
            line = sprintf('%-9s no   %s', backend, found.obstacle);
            return
        end
        details{end + 1} = found.detail; %#ok<AGROW>
    end
    line = sprintf('%-9s yes  %s', backend, strjoin(unique(details(~strcmp(details, ''))), ', '));
end
