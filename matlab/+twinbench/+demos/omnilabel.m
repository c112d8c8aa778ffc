function omnilabel(~, ~)
    %OMNILABEL OmniLabel on two synthetic images.

    [full_cup, empty_cup] = deal([10, 10, 40, 40], [60, 10, 40, 40]);  % x, y, width, height
    fprintf('== OmniLabel on synthetic images ==\n');
    % Both images are asked for both labels, but only the first has an empty cup.
    gt.images = struct('id', {1, 2});
    kinds = {struct('type', 'object_category'), struct('type', 'object_description')};
    gt.descriptions = struct('id', {1, 2}, 'text', {'cup', 'the cups that are empty'}, ...
                             'image_ids', [1, 2], 'anno_info', kinds);
    gt.annotations = struct('image_id', {1, 2}, 'bbox', {empty_cup, full_cup}, ...
                            'description_ids', {[1, 2], 1});

    fprintf('\n-- A model that takes every cup for an empty one\n');
    % Your model goes here. One box may answer several labels, with a score for each.
    pred = struct('image_id', {1, 2}, 'bbox', {empty_cup, full_cup}, 'description_ids', [1, 2], ...
                  'scores', {[0.9, 0.6], [0.8, 0.7]});
    report = twinbench.evaluate('omnilabel', pred, gt);
    disp(report);
    worst = report.table('worst');
    fprintf('\nImage %s: %s\n', worst.item{1}, worst.caption{1});
end
