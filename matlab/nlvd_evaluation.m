function nlvd_evaluation(title, varargin)
    %NLVD_EVALUATION Score each level_N.txt of a test, as published.
    %   NLVD_EVALUATION(TITLE) scores the result files in <root>/results/vg_v1/TITLE. The scores
    %   are printed and written beside them, as EVAL_LOCALIZATION (level 0) and EVAL_DETECTION
    %   write them.
    %
    %   NLVD_EVALUATION(TITLE, DATASET, SUBSET, PARALLEL, ROOT) sets the data set ('vg_v1'), the
    %   subset ('test') and the toolbox folder; [] means the default. PARALLEL is accepted, also
    %   in the place of SUBSET, and has no effect.
    %
    %   See also EVAL_LOCALIZATION, EVAL_DETECTION, twinbench.evaluate.

    if nargin < 1
        error('twinbench:evaluate:usage', 'Call nlvd_evaluation(title, ...).');
    end
    title = twinbench.core.values.plain_text(title);
    [dataset, subset, ~, root] = twinbench.core.options.with_defaults(varargin, 'vg_v1', [], [], []);
    if islogical(subset) || isnumeric(subset)
        subset = [];
    end
    folder = twinbench.nlvd.toolbox.result_folder(root, dataset, title);
    files = fullfile(folder, {'level_0.txt', 'level_1.txt', 'level_2.txt'});
    if ~any(isfile(files))
        error('twinbench:nlvd:noResults', ...
              '%s has no level_0.txt, level_1.txt or level_2.txt. Check the title.', folder);
    end
    for level = find(isfile(files)) - 1
        given = struct('level', level, 'subset', {subset});
        scored = twinbench.nlvd.toolbox_evaluation.score_file(files{level + 1}, title, dataset, root, given);
        if level == 0
            fprintf('Evaluate localization based on the level_0.txt \n');
            twinbench.nlvd.toolbox_evaluation.localization(scored, false);
        end
        fprintf('Evaluate detection based on level_%d.txt \n', level);
        twinbench.nlvd.toolbox_evaluation.detection(scored, false);
    end
end
