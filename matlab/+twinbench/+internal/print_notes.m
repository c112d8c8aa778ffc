function print_notes(notes)
    %PRINT_NOTES Print a struct array of notes to standard error.

    for k = 1:numel(notes)
        fprintf(2, 'note %s: %s\n', notes(k).code, notes(k).message);
    end
end
