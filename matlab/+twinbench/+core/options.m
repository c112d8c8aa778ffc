classdef options
    %OPTIONS Check options against the catalog.

    methods (Static)

        function options = resolve_options(declared, given)
            %RESOLVE_OPTIONS Check the GIVEN name-value pairs against the catalog's DECLARED options.
            %   OPTIONS has a field for every declared option; [] stands for its default. A list of
            %   numbers becomes a row and a list of text a cell row.

            given = twinbench.core.values.plain_text(given);
            if mod(numel(given), 2) == 1 || ~iscellstr(given(1:2:end))
                error('twinbench:options:pairs', ...
                      'Give options as name-value pairs, such as ''protocol'', ''strict''.');
            end
            names = {declared.name};
            values = cell(size(names));
            for k = 1:2:numel(given)
                match = strcmpi(given{k}, names);
                if ~any(match)
                    error('twinbench:options:unknown', 'There is no option ''%s''. Choose from: %s.', ...
                          given{k}, strjoin(names, ', '));
                end
                values{match} = given{k + 1};
            end
            options = struct();
            for k = 1:numel(names)
                options.(names{k}) = resolve(declared(k), values{k});
            end
        end

        function text = value_text(value)
            %VALUE_TEXT A value as signatures, metric keys and notes show it, alike in both languages.

            if ischar(value)
                text = value;
            elseif iscell(value)
                text = strjoin(reshape(value, 1, []), ',');
            elseif islogical(value)
                words = {'false', 'true'};
                text = words{value + 1};
            else
                text = sprintf('%.15g,', value);
                text = text(1:end - 1);
            end
        end

        function [taken, rest] = take_pairs(pairs, names)
            %TAKE_PAIRS Split name-value PAIRS into a struct for NAMES ([] if absent) and the rest.

            pairs = twinbench.core.values.plain_text(pairs);
            taken = cell2struct(cell(size(names)), names, 2);
            kept = true(size(pairs));
            for k = 1:2:numel(pairs) - 1
                if ischar(pairs{k}) && any(strcmpi(pairs{k}, names))
                    taken.(lower(pairs{k})) = pairs{k + 1};
                    kept(k:k + 1) = false;
                end
            end
            rest = pairs(kept);
        end

        function varargout = with_defaults(given, varargin)
            %WITH_DEFAULTS Positional arguments, where an omitted or empty one takes its default.
            %   [A, B] = WITH_DEFAULTS(GIVEN, DEFAULT_A, DEFAULT_B) for the cell GIVEN.

            if numel(given) > numel(varargin)
                error('twinbench:evaluate:usage', 'At most %s may follow the first.', ...
                      twinbench.core.grammar.counted(numel(varargin), 'argument'));
            end
            given = twinbench.core.values.plain_text(given);
            varargout = varargin;
            present = find(~cellfun(@isempty, given));
            varargout(present) = given(present);
        end

    end
end

function value = resolve(option, value)
    if is_unset(value) && ~isempty(option.environment) && ~isempty(getenv(option.environment))
        value = getenv(option.environment);
    end
    if is_unset(value)
        value = option.default;
        if ~isempty(value)
            value = reshape(value, 1, []);
        end
    elseif option.type(end) == 's'
        value = checked_list(option, option.type(1:end - 1), value);
    else
        value = checked(option, option.type, value);
    end
end

function answer = is_unset(value)
    answer = isnumeric(value) && isempty(value);
end

function list = checked_list(option, kind, value)
    items = twinbench.core.values.as_cells(value);
    if ischar(value)
        items = strtrim(strsplit(value, ',', 'CollapseDelimiters', false));
    end
    list = cellfun(@(item) checked(option, kind, item), items, 'UniformOutput', false);
    if ~iscellstr(list)
        list = [list{:}];
    end
    if isempty(list) || numel(unique(list)) < numel(list)
        refuse(option, 'a list of one or more different values', value);
    end
end

function result = checked(option, kind, value)
    result = converted(kind, value);
    if isempty(result)
        wanted = struct('boolean', 'true or false', 'integer', 'a whole number', ...
                        'number', 'a number', 'text', 'text', 'path', 'a path', ...
                        'callable', 'a function handle', ...
                        'mapping', 'a struct or containers.Map with one or more names as its keys');
        refuse(option, wanted.(strrep(kind, 'function', 'callable')), value);
    end
    if ~isempty(option.choices)
        choices = twinbench.core.values.as_cells(option.choices);
        texts = cellfun(@twinbench.core.options.value_text, choices, 'UniformOutput', false);
        match = strcmpi(twinbench.core.options.value_text(result), texts);
        if ~any(match)
            refuse(option, ['one of ', strjoin(texts, ', ')], value);
        end
        result = choices{match};
    elseif ~isempty(option.min) && result < option.min
        refuse(option, ['at least ', twinbench.core.options.value_text(option.min)], value);
    elseif ~isempty(option.max) && result > option.max
        refuse(option, ['at most ', twinbench.core.options.value_text(option.max)], value);
    end
end

function result = converted(kind, value)
    result = [];
    is_text = ischar(value) && isrow(value);
    switch kind
        case 'boolean'
            if (islogical(value) || isnumeric(value)) && isscalar(value) && any(value == [0 1])
                result = logical(value);
            end
        case 'function'
            if isa(value, 'function_handle')
                result = value;
            end
        case 'mapping'
            if isstruct(value) && isscalar(value)
                result = twinbench.core.values.as_map(fieldnames(value), struct2cell(value));
            elseif isa(value, 'containers.Map') && strcmp(value.KeyType, 'char')
                result = value;
            end
        case {'text', 'path'}
            if is_text
                result = value;
            end
        otherwise
            if is_text && ~isempty(regexp(value, '^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$', 'once'))
                value = str2double(value);
            end
            is_number = isnumeric(value) && isscalar(value) && isreal(value) && isfinite(value);
            if is_number && (strcmp(kind, 'number') || value == fix(value))
                % A grid such as 0.1:0.1:0.7 holds 0.30000000000000004; score what the
                % signature will say.
                result = str2double(twinbench.core.options.value_text(double(value)));
            end
    end
end

function refuse(option, wanted, value)
    source = '';
    if ~isempty(option.environment)
        source = [' (or ', option.environment, ')'];
    end
    error('twinbench:options:value', 'The option %s%s must be %s, not %s.', ...
          option.name, source, wanted, twinbench.core.values.describe(value));
end
