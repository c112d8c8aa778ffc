function [answered, total] = coverage(data)
    %COVERAGE How many of the images that are asked anything have a query line, and their total.

    image_index = floor(data.truth.asked / twinbench.nlvd.internal.id_limit()) + 1;
    asked = data.truth.images(unique(image_index));
    answered = nnz(ismember(asked, data.results.block_image(data.results.line_block)));
    total = numel(asked);
end
