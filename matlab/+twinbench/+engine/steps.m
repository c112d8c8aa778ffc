classdef steps
    %STEPS Find a benchmark's functions, and start a run of them.

    methods (Static)

        function found = steps_of(entry)
            %STEPS_OF A struct of a benchmark's functions, with [] for each that it leaves out.
            %   See also twinbench.core.contract.
            persistent built_in
            if ~isempty(entry.file)
                found = outside_steps(entry);
            else
                if ~isfield(built_in, entry.name)
                    package = ['twinbench.scorers.', entry.name, '.'];
                    built_in.(entry.name) = methods_in(strcat(package, {'reading', 'scoring', 'explaining'}));
                end
                found = built_in.(entry.name);
            end
        end

        function run = start_run(entry, gt, pairs, varargin)
            %START_RUN Check the options, and return a run that reads GT when it is asked for the truth.
            options = twinbench.core.options.resolve_options(entry.options, pairs);
            found = twinbench.engine.steps.steps_of(entry);
            source = struct('gt', {twinbench.core.values.plain_text(gt)}, 'read_truth', found.read_truth);
            run = twinbench.core.Run(entry, options, source, varargin{:});
        end

    end
end

function found = outside_steps(entry)
    file = fullfile(fileparts(entry.file), entry.matlab);
    [folder, name, extension] = fileparts(file);
    if ~isfile(file) || ~strcmp(extension, '.m')
        error('twinbench:register:module', ...
              '%s needs "matlab": the path of a .m file, from its own folder.', entry.file);
    end
    % ADDPATH is slow, and a run comes here several times.
    if ~any(strcmp(folder, strsplit(path, pathsep)))
        addpath(folder);
    end
    found = methods_in({name});
    required = {'read_truth', 'read', 'fingerprint', 'score', 'reduce'};
    for step = required(1:end - ~isempty(found.resampler))
        if isempty(found.(step{1}))
            error('twinbench:register:module', '%s needs a static method %s.', file, step{1});
        end
    end
end

function found = methods_in(classes)
    names = {'read_truth', 'read', 'fingerprint', 'score', 'reduce', ...
             'check', 'more_metrics', 'report', 'resampler', 'export'};
    found = cell2struct(cell(size(names)), names, 2);
    for class_name = classes
        for name = names(ismember(names, method_names(class_name{1})))
            found.(name{1}) = str2func([class_name{1}, '.', name{1}]);
        end
    end
end

function names = method_names(class_name)
    names = {};
    description = meta.class.fromName(class_name);
    if ~isempty(description)
        names = cellfun(@(method) method.Name, twinbench.core.values.as_cells(description.MethodList), ...
                        'UniformOutput', false);
    end
end
