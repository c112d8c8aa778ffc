function matlab_mex(varargin)
    %MATLAB_MEX Build with mkoctfile, from the arguments that MATLAB's MEX takes on Linux.
    [words, output] = deal({'--mex'}, struct());
    while ~isempty(varargin)
        word = varargin{1};
        taken = 1 + any(strcmp(word, {'-outdir', '-output'}));
        if taken == 2
            output.(word(2:end)) = varargin{2};
        elseif startsWith(word, 'CXXFLAGS=$CXXFLAGS ')
            words = [words, strsplit(word)(2:end)];
        elseif isfile(word) || startsWith(word, {'-L', '-l'})
            words{end + 1} = word;
        else
            assert(~isempty(regexp(word, '^(-silent$|[A-Z]+=)', 'once')), 'MEX does not take %s.', word);
        end
        varargin(1:taken) = [];
    end
    % conda-forge's Octave would call compilers that it does not bring along.
    for pair = {'CC', 'CXX', 'CXXLD'; 'cc', 'c++', 'c++'}
        if isempty(getenv(pair{1}))
            setenv(pair{:});
        end
    end
    mkoctfile(words{:}, '-o', fullfile(output.outdir, [output.output, '.', mexext()]));
end
