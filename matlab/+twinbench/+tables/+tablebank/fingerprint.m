function parts = fingerprint(data)
    %FINGERPRINT Each subset's image ids and true boxes, in hundredths of a pixel.

    parts = cell(2, numel(data));
    for k = 1:numel(data)
        truth = data(k).truth;
        parts{1, k} = sort(truth.image_id);
        parts{2, k} = sortrows([truth.image_id(truth.page, 1), truth.box * 100]);
    end
    parts = parts(:)';
end
