function tour(~, ~)
    %TOUR A first look, in a screen or two: one question for each family of benchmarks.

    fprintf('A tour of twinbench, with toy systems and synthetic data.\n');

    fprintf('\n1. Tables: the published number, the corrected one, and why they differ\n\n');
    files = fullfile(twinbench.core.paths.shared_folder(), 'sample', 'teds', {'found.json', 'truth.json'});
    published = twinbench.evaluate('teds', files{:});
    strict = twinbench.evaluate('teds', files{:}, 'protocol', 'strict');
    fprintf('   TEDS is %.4f as published, and %.4f as it was meant.\n', ...
            published.metrics('teds'), strict.metrics('teds'));
    print_note(published, 'markdown-not-read');

    fprintf('\n2. Boxes: a low score that is not the model''s fault\n\n');
    k = (0:39)';
    corners = repmat([mod(7 * k, 17) + 2, mod(3 * k, 16) + 2], 1, 2) + [0, 0, 2, 2];
    gt = struct('bbox', num2cell(corners .* [32, 24, 32, 24], 2), 'width', 640, 'height', 480);
    % This model answers in text on a grid of 1000, as many vision-language models do.
    answers = cellfun(@(box) sprintf('[%d, %d, %d, %d]', box), num2cell(corners * 50, 2), ...
                      'UniformOutput', false);
    pred = struct('id', num2cell(k), 'answer', answers);
    as_pixels = twinbench.evaluate('refcoco', pred, gt, 'protocol', 'strict');
    rescaled = twinbench.evaluate('refcoco', pred, gt, 'protocol', 'strict', 'box_scale', 'thousand');
    fprintf('   RefCOCO''s accuracy is %.2f.\n', as_pixels.metrics('acc@0.5'));
    print_note(as_pixels, 'other-frame');
    fprintf('   With those options it is %.2f.\n', rescaled.metrics('acc@0.5'));

    fprintf('\n3. Poses: what loses most, and the points that mending it would regain\n\n');
    biased = score_poses(0.012);
    causes = biased.table('causes');
    for k = 1:numel(causes.cause)
        fprintf('   %-16s%+6.1f in %s\n', causes.cause{k}, causes.regained(k), causes.metric{k});
    end

    fprintf('\n4. A table for a paper, as Markdown, LaTeX or CSV\n\n');
    text = twinbench.tabulate({biased, score_poses(0)}, 'markdown', 'names', {'before', 'bias mended'}, ...
                              'percent', true);
    fprintf('%s\n', regexprep(text, '([^\n]+)', '   $1'));

    fprintf('What to try next\n\n');
    fprintf('   %s\n', ...
            'twinbench.describe        list the benchmarks; give a name for its inputs and options', ...
            'twinbench.demo(NAME)      work through one of them; ''all'' runs every one', ...
            'report = twinbench.evaluate(NAME, PRED, GT); report.table(''causes'')', ...
            '                          score your own results, and see what loses most');
end

function report = score_poses(depth_bias)
    % This estimator is too deep by DEPTH_BIAS metres, and now and then back to front.
    for k = 59:-1:0
        angle = 0.3 * k + 0.05 * sin(k) + pi * (mod(k, 15) == 14);
        shift = [0.008 * cos(k); 0; 0.6 + depth_bias + 0.008 * sin(2 * k)];
        truth(k + 1) = framed_pose(k, 0.3 * k, [0; 0; 0.6]);
        pred(k + 1) = framed_pose(k, angle, shift);
    end
    [z, y, x] = ndgrid(-2:2, -4:4, -15:15);
    models.block = [x(:), y(:), z(:)] * 0.005;
    report = twinbench.evaluate('stereobj', pred, truth, 'models', models, 'symmetric', 'none', ...
                                'protocol', 'strict');
end

function item = framed_pose(frame, angle, translation)
    turn = [cos(angle), -sin(angle), 0; sin(angle), cos(angle), 0; 0, 0, 1];
    item = struct('class', 'block', 'sequence', 'bench', 'frame', frame, 'pose', [turn, translation]);
end

function print_note(report, code)
    note = report.notes(strcmp({report.notes.code}, code));
    lines = regexp(['Note ', code, ': ', note.message], '\S.{0,79}(?= |$)', 'match');
    fprintf('   %s\n', lines{:});
end
