function count = core_count()
    %CORE_COUNT The number of cores that this process may use.

    if twinbench.internal.is_octave()
        count = nproc('current');
    else
        count = maxNumCompThreads();
    end
end
