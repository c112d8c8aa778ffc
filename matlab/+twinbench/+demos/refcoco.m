function refcoco(~, ~)
    %REFCOCO Synthetic referring expressions, answered in text.

    fprintf('== RefCOCO on synthetic expressions ==\n');
    gt = struct('sent', {'left cup', 'red kite', 'dog'}, 'width', 640, 'height', 480, ...
                'bbox', {[64, 96, 192, 240], [320, 48, 576, 192], [0, 240, 320, 480]});
    % Your model goes here. This one answers on a grid of 1000, and once in round brackets.
    answers = {'<box>[[102, 205, 298, 500]]</box>', '(500,100),(890,410)', '[10, 560, 490, 990]'};
    pred = struct('id', {0, 1, 2}, 'answer', answers);

    fprintf('\n-- Read as pixels, the answers miss, and a note names the scale\n');
    disp(twinbench.evaluate('refcoco', pred, gt, 'protocol', 'strict'));

    fprintf('\n-- At the model''s own scale, under both protocols\n');
    for protocol = {'published', 'strict'}
        disp(twinbench.evaluate('refcoco', pred, gt, 'box_scale', 'thousand', 'protocol', protocol{1}));
        fprintf('\n');
    end
end
