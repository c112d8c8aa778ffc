function [gAP, global_PREC_REC, mAP, text_PREC_REC] = eval_detection(file, varargin)
    %EVAL_DETECTION Score detection in a result file, as published.
    %   [GAP, GLOBAL_PREC_REC, MAP, TEXT_PREC_REC] = ...
    %       EVAL_DETECTION(FILE, LEVEL, PARALLEL, SUBSET, TITLE, DATASET, SAVE, THRESHOLDS, ROOT)
    %   An omitted or [] argument takes its default: level 0, 'test', 'sample_test', 'vg_v1',
    %   false, IoU thresholds [0.3 0.5 0.7], and the toolbox folder. PARALLEL has no effect.
    %
    %   Each output is a row with an element for each threshold. A cell of GLOBAL_PREC_REC is a
    %   struct of the columns PREC and REC, with a point for each box. A cell of TEXT_PREC_REC is a
    %   struct array (text_id, PREC, REC) for the first 100 text ids in string order; the element
    %   of a phrase with no true box is empty or, at the end, absent.
    %
    %   Writes SUBSET_levelN_AP.txt to ROOT/results/DATASET/TITLE, and with SAVE two .mat files of
    %   curves for each threshold.
    %
    %   See also EVAL_LOCALIZATION, NLVD_EVALUATION, twinbench.evaluate.

    if nargin < 1
        error('twinbench:evaluate:usage', 'Call eval_detection(file, level, ...).');
    end
    file = twinbench.core.values.plain_text(file);
    [given.level, ~, given.subset, title, dataset, keep, given.ap_thresholds, root] = ...
        twinbench.core.options.with_defaults(varargin, 0, [], [], 'sample_test', 'vg_v1', false, ...
                                             [], []);
    scored = twinbench.nlvd.toolbox_evaluation.score_file(file, title, dataset, root, given);
    [gAP, global_PREC_REC, mAP, text_PREC_REC] = twinbench.nlvd.toolbox_evaluation.detection(scored, keep);
end
