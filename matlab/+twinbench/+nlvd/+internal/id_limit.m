function limit = id_limit()
    %ID_LIMIT Ids lie below this, so that a query is one exact number.
    %   That number is (image_index - 1) * ID_LIMIT + text_id.

    limit = 2^32;
end
