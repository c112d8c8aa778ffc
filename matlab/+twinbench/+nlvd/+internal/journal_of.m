function [journal, header] = journal_of(path)
    %JOURNAL_OF The path and first line of a result file's journal; see KEEP_WHOLE_BLOCKS.

    [folder, name, extension] = fileparts(path);
    journal = fullfile(folder, ['.', name, extension, '.blocks']);
    header = sprintf('twinbench-blocks 1\n');
end
