function page = pages_of(image_id, truth, source)
    %PAGES_OF The row of each image id, or 0. Ids that all miss the ground truth are an error.

    [~, page] = ismember(image_id, truth.image_id);
    page = page(:);
    if ~isempty(page) && ~any(page)
        error('twinbench:tablebank:noMatch', ...
              ['%s names no image of the ground truth, whose first id is %d. Check that the ', ...
               'two belong together.'], source, truth.image_id(1));
    end
end
