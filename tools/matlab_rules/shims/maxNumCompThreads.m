function count = maxNumCompThreads()
    %MAXNUMCOMPTHREADS The number of threads that may compute.
    count = nproc('current');
end
