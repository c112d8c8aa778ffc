function left_out = write_submission(poses, output, varargin)
    %WRITE_SUBMISSION Write StereOBJ-1M poses as plain JSON at full precision, whole or not at all.
    %   twinbench.pose.write_submission(POSES, OUTPUT, 'split', 'test') writes the merged form,
    %   which EvalAI takes. POSES is a struct array with the texts class, sequence and frame, and
    %   pose: 3-by-4 or 4-by-4, [R t] from model to camera, in metres. POSES may also be a file to
    %   rewrite, whose own split and form are then the defaults.
    %
    %   twinbench.pose.write_submission(..., 'form', 'single') writes the single-class form.
    %
    %   LEFT_OUT counts the poses left out for being empty or not finite: misses either way.
    %
    %   See also twinbench.pose.merge_submissions, twinbench.evaluate.

    if nargin < 2 || ~ischar(twinbench.core.values.plain_text(output))
        error('twinbench:evaluate:usage', 'Call write_submission(poses, file, ''split'', ...).');
    end
    entry = twinbench.core.catalog.entry('stereobj');
    declared = entry.options(ismember({entry.options.name}, {'form', 'split'}));
    options = twinbench.core.options.resolve_options(declared, varargin);
    [poses, output] = twinbench.core.values.plain_text(poses, output);
    left_out = twinbench.scorers.stereobj.writing.write_submission(poses, output, options.split, ...
                                                                   options.form);
end
