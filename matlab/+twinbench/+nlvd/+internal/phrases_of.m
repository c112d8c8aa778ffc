function texts = phrases_of(truth, text_ids)
    %PHRASES_OF The phrases of a column of text ids. Scoring needs none, so any may be ''.

    kept = truth.phrases;
    texts = repmat({''}, numel(text_ids), 1);
    if isempty(text_ids)
        return
    elseif isfield(kept, 'tid2p')
        names = cellstr(reshape(sprintf('x%-10d', text_ids), 11, [])');
        [known, place] = ismember(names, fieldnames(kept.tid2p));
        values = struct2cell(kept.tid2p);
        texts(known) = values(place(known));
        texts(~cellfun('isclass', texts, 'char')) = {''};
    else
        place = twinbench.core.groups.find_sorted(text_ids, double(kept.ids));
        known = place > 0;
        starts = double(kept.bounds(place(known)));
        counts = double(kept.bounds(place(known) + 1)) - starts;
        texts(known) = twinbench.formats.text.span_texts(kept.utf8, starts + 1, counts);
    end
end
