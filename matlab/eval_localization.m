function [topOverlap, ACC] = eval_localization(file, varargin)
    %EVAL_LOCALIZATION Score localization in a level-0 result file, as published.
    %   [TOPOVERLAP, ACC] = EVAL_LOCALIZATION(FILE, SUBSET, TITLE, DATASET, SAVE, IOUT, RANKT, ROOT)
    %   An omitted or [] argument takes its default: 'test', 'sample_test_matlab', 'vg_v1', false,
    %   IoU thresholds 0.1 to 0.7, ranks 1 to 10, and the toolbox folder.
    %
    %   ACC holds fractions, as thresholds by ranks. TOPOVERLAP has data (a row: the first box's
    %   IoU for each positive line, in file order), median and mean.
    %
    %   Writes SUBSET_ACC.txt to ROOT/results/DATASET/TITLE, and with SAVE also SUBSET_ACC.mat and
    %   SUBSET_topOverlap.mat.
    %
    %   See also EVAL_DETECTION, NLVD_EVALUATION, twinbench.evaluate.

    if nargin < 1
        error('twinbench:evaluate:usage', 'Call eval_localization(file, ...).');
    end
    file = twinbench.core.values.plain_text(file);
    given.level = 0;
    [given.subset, title, dataset, keep, given.acc_thresholds, given.ranks, root] = ...
        twinbench.core.options.with_defaults(varargin, [], 'sample_test_matlab', 'vg_v1', false, ...
                                             [], [], []);
    scored = twinbench.nlvd.toolbox_evaluation.score_file(file, title, dataset, root, given);
    [topOverlap, ACC] = twinbench.nlvd.toolbox_evaluation.localization(scored, keep);
end
