function rule_log(name, line)
    %RULE_LOG Add a line to NAME.log, once. A file outlives a caught error or a killed process.
    persistent written
    if ~any(strcmp(line, written))
        written{end + 1} = line;
        [~, copy] = rule_folders();
        file = fopen(fullfile(copy, [name, '.log']), 'a');
        fprintf(file, '%s\n', line);
        fclose(file);
    end
end
