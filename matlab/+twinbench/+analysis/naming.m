classdef naming
    %NAMING The reports of a table or a plot, and names that tell them apart.

    methods (Static)

        function [reports, names] = named_reports(reports, names, cause)
            %NAMED_REPORTS The reports as a cell column, and the names that the user gave them, if any.
            names = twinbench.analysis.naming.texts_of(names)';
            if isa(reports, 'containers.Map')
                if isempty(names)
                    names = keys(reports)';
                end
                reports = values(reports);
            elseif isa(reports, 'twinbench.Report') && ~isscalar(reports)
                reports = num2cell(reports);
            elseif ~iscell(reports)
                reports = {reports};
            end
            reports = reports(:);
            are = @(name) cellfun(@(report) isa(report, name), reports);
            if any(are('twinbench.Comparison'))
                error(['twinbench:', cause], ...
                      'A comparison is not a report. Give its two reports, a and b, or print it.');
            elseif isempty(reports) || ~all(are('twinbench.Report'))
                error(['twinbench:', cause], 'Give one or more reports. Open a saved one with load_report.');
            end
            names = twinbench.analysis.naming.checked_names(names, numel(reports), cause);
        end

        function names = checked_names(names, count, cause)
            %CHECKED_NAMES The names that the user gave to COUNT reports as a cell column, if there are any.
            names = twinbench.analysis.naming.texts_of(names)';
            cause = ['twinbench:', cause];
            if ~iscellstr(names)
                error(cause, 'Give the names as text.');
            elseif ~isempty(names) && numel(names) ~= count
                error(cause, 'Give a name for each report; got %s for %s.', ...
                      twinbench.core.grammar.counted(numel(names), 'name'), ...
                      twinbench.core.grammar.counted(count, 'report'));
            end
        end

        function names = default_names(reports)
            %DEFAULT_NAMES Name reports by what differs: the file, the protocol, and if need be the options.
            each = @(name) cellfun(@(report) report.(name), reports, 'UniformOutput', false);
            systems = twinbench.analysis.naming.system_names(each('source'));
            [names, protocols] = deal(each('protocol'));
            if ~isscalar(unique(systems))
                names = systems;
                if ~isscalar(unique(protocols))
                    names = strcat(names, {', '}, protocols);
                end
            end
            if has_repeats(names)
                names = with_settings(names, each('signature'));
            end
            for k = find(cellfun(@(name) nnz(strcmp(name, names)) > 1, names))'
                names{k} = sprintf('%s (%d)', names{k}, k);
            end
        end

        function names = system_names(sources)
            %SYSTEM_NAMES The shortest part of each path that tells it from the others.
            paths = cellfun(@(source) tidied(source), sources, 'UniformOutput', false);
            names = repmat({'in memory'}, size(paths));
            is_file = ~cellfun('isempty', paths);
            if ~any(is_file)
                return
            end
            [files, ~, file] = unique(paths(is_file));
            kept = regexprep(files, '(?<=[^/])\.[A-Za-z]+(\.gz)?$', '');
            if has_repeats(kept)
                kept = files;
            end
            last = @(texts, depth) regexp(texts, sprintf('([^/]+/){0,%d}[^/]+$', depth - 1), 'match', 'once');
            % Where every system's file has the same name, its folder has the system's.
            while ~isscalar(kept) && all(cellfun(@(one) any(one == '/'), kept)) && ...
                  isscalar(unique(last(kept, 1)))
                kept = regexprep(kept, '/[^/]+$', '');
            end
            depth = 1;
            while has_repeats(last(kept, depth))
                depth = depth + 1;
            end
            kept = last(kept, depth);
            names(is_file) = kept(file);
        end

        function texts = texts_of(given)
            %TEXTS_OF One text or several, as a cell row; [] gives none.
            texts = twinbench.core.values.as_cells(twinbench.core.values.plain_text(given));
            texts = cellfun(@twinbench.core.values.plain_text, texts, 'UniformOutput', false);
        end

        function given = own_options(pairs, names, cause)
            %OWN_OPTIONS Name-value PAIRS as a struct with the fields NAMES; any other is an error.
            [given, rest] = twinbench.core.options.take_pairs(pairs, names);
            if ~isempty(rest) && any(strcmpi(rest(1), names))
                error(['twinbench:', cause], 'The option %s has no value.', rest{1});
            elseif ~isempty(rest)
                error(['twinbench:', cause], 'There is no option %s. Choose from: %s.', ...
                      twinbench.core.values.describe(rest{1}), strjoin(names, ', '));
            end
        end

    end
end

function names = with_settings(names, signatures)
    % Between the protocol and the version stand the options and the ground truth.
    settings = cellfun(@(signature) strsplit(signature, '|'), signatures, 'UniformOutput', false);
    settings = cellfun(@(each) each(3:end - 1), settings, 'UniformOutput', false);
    every = [settings{:}];
    for k = 1:numel(names)
        is_own = cellfun(@(one) nnz(strcmp(one, every)) < numel(names), settings{k});
        names{k} = strjoin([names(k), settings{k}(is_own)], ', ');
    end
end

function path = tidied(source)
    % The path's parts between single slashes, with each . and .. worked out.
    parts = {};
    for part = strsplit(strrep(source, filesep, '/'), '/')
        if strcmp(part{1}, '..')
            parts = parts(1:end - 1);
        elseif ~isempty(part{1}) && ~strcmp(part{1}, '.')
            parts(end + 1) = part; %#ok<AGROW>
        end
    end
    path = strjoin(parts, '/');
end

function answer = has_repeats(texts)
    answer = numel(unique(texts)) < numel(texts);
end
