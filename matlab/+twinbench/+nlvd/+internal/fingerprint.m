function parts = fingerprint(data)
    %FINGERPRINT The images, the level's queries and the true boxes, in pixels.

    truth = data.truth;
    query = twinbench.core.groups.expand(truth.box_start, truth.box_count);
    parts = {truth.images, truth.asked, truth.positive(query), truth.boxes};
end
