function content = take(content, selection)
    %TAKE The selected rows of a struct of equally long columns.

    content = structfun(@(column) column(selection, :), content, 'UniformOutput', false);
end
