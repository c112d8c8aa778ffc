function rule_broken(site, rule, varargin)
    %RULE_BROKEN Log the first time that a line breaks a rule, with the kinds of the values.
    persistent known
    fault = [site, ': ', rule];
    if ~any(strcmp(fault, known))
        known{end + 1} = fault;
        kinds = cellfun(@(value) [class(value), ' ', mat2str(size(value))], varargin, ...
                        'UniformOutput', false);
        rule_log('faults', [fault, ' (', strjoin(kinds, ', '), ')']);
    end
end
