function given = rule_arguments(site, name, varargin)
    %RULE_ARGUMENTS Check the arguments of the built-in NAME, and hand them on as a cell.
    given = varargin;
    switch name
        case {'error', 'warning'}
            check_message(site, given);
        case {'sprintf', 'fprintf'}
            check_format(site, given(1 + isnumeric(given{1}):end));
        case 'struct'
            check_fields(site, given(1:2:end - 1));
        case 'cell2struct'
            check_fields(site, cellstr(given{2}));
        case {'ismember', 'union', 'intersect', 'setdiff'}
            classes = {class(given{1}), class(given{2})};
            if ~strcmp(classes{:}) && ~any(strcmp(classes, 'double')) && ~are_text(given(1:2))
                rule_broken(site, 'set-classes', given{1:2});
            end
        case 'cell2mat'
            if ~isempty(given{1}) && ~all(cellfun('isclass', given{1}(:), class(given{1}{1})))
                rule_broken(site, 'cell2mat-classes', given{1});
            end
        otherwise
            count = 1;
            if any(strcmp(name, {'fullfile', 'strrep', 'startsWith', 'endsWith'}))
                count = find(~cellfun('islogical', given), 1, 'last');
            end
            if ~are_text(given(1:count))
                rule_broken(site, 'not-text', given{1:count});
            end
    end
end

function answer = are_text(values)
    answer = iscellstr(values) || all(cellfun('isclass', values, 'char') | cellfun(@iscellstr, values));
end

function check_message(site, given)
    if ~ischar(given{1}) || any(strcmp(given{1}, {'on', 'off', 'query'}))
        return
    end
    given = given(1 + (numel(given) > 1 && ~isempty(regexp(given{1}, '^[\w-]+(:[\w-]+)+$'))):end);
    arrays = ~cellfun('isclass', given, 'char') & cellfun('prodofsize', given) > 1;
    if any(arrays)
        rule_broken(site, 'array-in-message', given{arrays});
    end
    check_format(site, given);
end

function check_format(site, given)
    % MATLAB prints a fraction that meets %d as with %e, and Octave as with %g.
    values = given(2:end);
    values(~cellfun('isnumeric', values) | cellfun('isempty', values)) = {0};
    is_fraction = cellfun(@(value) mod(value(:)', 1) > 0, values, 'UniformOutput', false);
    places = find([is_fraction{:}]);
    if ~isempty(places)
        conversions = regexp(strrep(given{1}, '%%', ''), '%[^a-zA-Z]*[a-zA-Z]', 'match');
        letters = regexprep([conversions{:}], '[^a-zA-Z*]', '');
        if any(ismember(letters(1 + mod(places - 1, numel(letters))), 'diu'))
            rule_broken(site, 'fraction-as-integer', given{2:end});
        end
    end
end

function check_fields(site, names)
    for name = names(:)'
        rule_check(site, 'field', name{1});
    end
    if numfields(cell2struct(cell(numel(names), 1), names(:), 1)) < numel(names)
        rule_broken(site, 'repeated-field', names);
    end
end
