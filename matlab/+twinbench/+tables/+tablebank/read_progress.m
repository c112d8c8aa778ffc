function progress = read_progress(path)
    %READ_PROGRESS The progress file of the results file PATH. See also RUN_MODEL.
    %   A missing or damaged one only means that the empty pages are run again.

    progress = struct('is_later', false, 'unfinished', false, 'empty_pages', zeros(0, 1));
    if ~isfile([path, '.progress'])
        return
    end
    try
        tree = twinbench.formats.JsonTree([path, '.progress']);
    catch
        return
    end
    version_node = tree.member(1, 'format');
    progress.is_later = version_node > 0 && tree.numbers(version_node) ~= 1;
    progress.unfinished = tree.kinds(tree.member(1, 'finished')) == 'f';
    ids = tree.numbers(tree.children(tree.member(1, 'empty_pages')));
    if all(ids == fix(ids))
        progress.empty_pages = ids;
    end
end
