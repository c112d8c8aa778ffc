function absent = merge_submissions(inputs, output)
    %MERGE_SUBMISSIONS Join single-class StereOBJ-1M files into the one that EvalAI takes.
    %   ABSENT = twinbench.pose.merge_submissions(INPUTS, OUTPUT) reads INPUTS, a file, a folder or
    %   a cell of them, and writes the file OUTPUT. Merged files in a folder are passed over, and
    %   poses that are null or not finite are left out. ABSENT is a cell row of the StereOBJ-1M
    %   classes that have no pose in OUTPUT, and so will score 0.
    %
    %   It is an error if the splits differ, a class repeats, or OUTPUT is a single-class file.
    %
    %   See also twinbench.pose.write_submission.

    if nargin == 2
        [inputs, output] = twinbench.core.values.plain_text(inputs, output);
        inputs = twinbench.core.values.as_cells(inputs);
    end
    if nargin < 2 || ~ischar(output) || ~iscellstr(inputs)
        error('twinbench:evaluate:usage', 'Call merge_submissions(files_or_folder, output_file).');
    end
    absent = twinbench.scorers.stereobj.writing.merge_submissions(inputs, output);
end
