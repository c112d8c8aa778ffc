function answer = is_truth(gt)
    %IS_TRUTH True for what READ_TRUTH returns.

    answer = isstruct(gt) && isscalar(gt) && all(isfield(gt, {'poses', 'objects', 'is_root'}));
end
