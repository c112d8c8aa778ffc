function pages = as_pages(poses)
    %AS_PAGES Poses with their twelve numbers in a row, as 3-by-4-by-n.

    pages = permute(reshape(poses', 4, 3, []), [2 1 3]);
end
