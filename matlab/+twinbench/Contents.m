% TWINBENCH Score computer-vision benchmarks, with the same numbers as in Python.
% Call each name with its package, as in twinbench.evaluate, and ask for help in the same way.
%
% Scoring
%   benchmarks   - The names of the benchmarks.
%   describe     - Print a benchmark's inputs, options and metric keys.
%   evaluate     - Score a prediction against its ground truth.
%   check        - Look for everything that would spoil a submission.
%   Evaluator    - Collect predictions batch by batch, as in a training loop.
%   sweep        - Score many predictions, and rank them.
%   register     - Add a benchmark of your own.
%
% Explaining a score
%   audit        - Find what each quirk of the published script is worth.
%   compare      - Measure B minus A, with a paired interval.
%   plot         - Draw the curves of one or more reports.
%   tabulate     - Make a table for a paper.
%   to_json      - Write a result as JSON.
%   load_report  - Open a saved report.
%
% Results
%   Report       - What evaluate returns: metrics, notes, tables and a signature.
%   Findings     - What check returns.
%   Ranking      - What sweep returns.
%   QuirkEffects - What audit returns.
%   Comparison   - What compare returns.
%
% Installation
%   build_mex    - Compile the faster back ends.
%   demo         - Score toy systems on synthetic data.
%   doctor       - Say which back ends work here.
%   selftest     - Test this installation, and print a report to send in.
%
% Packages
%   pose         - Pose errors, BOP's mean over data sets, and StereOBJ-1M submissions.
%   tables       - Table similarities, line correction, and result files.
%
% The NLVD toolbox keeps its published names, with no package: nlvd_dataset, nlvd_test,
% nlvd_evaluation, eval_localization and eval_detection.
%
% See also twinbench.pose.Contents, twinbench.tables.Contents, demo.
