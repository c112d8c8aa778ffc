function refuse(input, places, reason)
    %REFUSE Raise the error for a malformed file at the first of the byte PLACES, if there is one.
    %   INPUT has the file's bytes and its name, source.

    if ~isempty(places)
        line = 1 + nnz(input.bytes(1:min(min(places) - 1, end)) == 10);
        error('twinbench:xml:malformed', '%s, line %d: this is not well-formed XML (%s).', ...
              input.source, line, reason);
    end
end
