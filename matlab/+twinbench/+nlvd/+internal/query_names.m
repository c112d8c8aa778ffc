function names = query_names(truth, entries, chosen)
    %QUERY_NAMES The CHOSEN entries as 'image/text phrase'.

    names = cell(0, 1);
    if ~isempty(chosen)
        phrases = twinbench.nlvd.internal.phrases_of(truth, entries.text(chosen));
        ids = sprintf('%d/%d ', [truth.images(entries.image_index(chosen)), entries.text(chosen)]');
        ends = find(ids == ' ');
        lengths = cellfun('length', phrases)';
        ids(ends(lengths == 0)) = [];
        widths = diff([0, ends]) - (lengths == 0);
        parts = [mat2cell(ids, 1, widths); phrases'];
        names = mat2cell([parts{:}], 1, widths + lengths)';
    end
end
