classdef identity
    %IDENTITY Refuse a result and a folder that are of different data sets.

    methods (Static)

        function require_own_folder(root, dataset)
            %REQUIRE_OWN_FOLDER Refuse a folder with the name, or else the objects, of another data set.
            fewest_objects = 8;  % A shorter list of ids can equal a data set's by chance.
            if isempty(dataset.object_ids)
                return
            end
            entry = twinbench.core.catalog.entry('bop');
            listed = twinbench.core.values.as_cells(entry.data.datasets);
            names = cellfun(@(row) row.name, listed, 'UniformOutput', false);
            [evidence, fits] = deal('name', strcmp(names, plain_name(root)));
            path = twinbench.formats.files.find_file(fullfile(root, 'models_eval'), 'models_info.json');
            if ~any(fits) && ~isempty(path)
                ids = twinbench.scorers.bop.truth.described_ids(path);
                % A copy that is cut down to its first objects is still the data set.
                own = dataset.object_ids;
                if numel(ids) >= fewest_objects && ~isequal(ids, own(1:min(numel(own), numel(ids))))
                    [evidence, fits] = deal('objects', cellfun(@(row) isequal(row.objects, ids), listed));
                end
            end
            families = cellfun(@(row) family_of(row), listed(fits), 'UniformOutput', false);
            if any(fits) && ~any(strcmp(dataset.family, families))
                error('twinbench:bop:dataset', ...
                      ['The result is for %s, but %s has the %s of %s. Give the folder of %s, or ', ...
                       'correct the data set in the result file''s name or the option dataset.'], ...
                      dataset.name, root, evidence, strjoin(names(fits), ' or '), dataset.name);
            end
        end

        function require_shared_image(estimates, targets, name, run)
            %REQUIRE_SHARED_IMAGE Refuse estimates for the data set NAME that miss every target's image.
            images = estimates.ids(:, 1:2);
            if any(estimates.is_sound) && ~any(twinbench.core.groups.find_rows(images, targets.image_ids))
                message = sprintf(['No estimate is in an image with a target: the first is in scene %d, ', ...
                                   'image %d, and the first target in scene %d, image %d. Check that ', ...
                                   'the result, the folder and the targets are all of %s and of one ', ...
                                   'split.'], images(1, :), targets.image_ids(1, :), name);
                run.refuse('bop:noMatch', 1, @(~) message);
            end
        end

    end
end

function name = plain_name(folder)
    % The letters and digits of a folder's own name, in lower case.
    path = lower(char(min(double(twinbench.core.paths.absolute(folder)), 127)));
    parts = regexp(path, '[^/\\]+', 'match');
    parts = [{''}, parts(~strcmp(parts, '.'))];
    name = regexprep(parts{end}, '[^a-z0-9]', '');
end

function family = family_of(row)
    family = row.name;
    if isfield(row, 'family')
        family = row.family;
    end
end
