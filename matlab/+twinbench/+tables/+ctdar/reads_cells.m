function with_cells = reads_cells(options)
    %READS_CELLS Tell whether the track, which must be given, has cells.

    if isempty(options.track)
        error('twinbench:ctdar:track', ...
              'Give the option track: A (find the tables), B1 or B2 (their structure).');
    end
    with_cells = ~strcmp(options.track, 'A');
end
