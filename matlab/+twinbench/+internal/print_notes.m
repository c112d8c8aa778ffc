function print_notes(notes, stream)
    %PRINT_NOTES Print a struct array of notes to standard error, or to the file id STREAM.

    if nargin < 2
        stream = 2;
    end
    for k = 1:numel(notes)
        fprintf(stream, 'note %s: %s\n', notes(k).code, notes(k).message);
    end
end
