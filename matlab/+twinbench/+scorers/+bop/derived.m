classdef derived
    %DERIVED Work out the images and the visibility of a user's own data, as the toolkit's scripts would.

    methods (Static)

        function ids = every_image(root, dataset, run)
            %EVERY_IMAGE The scene and image id of each image with true poses, by rising ids.
            ids = zeros(0, 2);
            for scene = reshape(twinbench.scorers.bop.layout.scene_ids(root, dataset), 1, [])
                paths = twinbench.scorers.bop.layout.scene_files(root, dataset, scene, run.aside());
                images = twinbench.scorers.bop.truth.described_ids(paths{1});
                ids = [ids; repmat(scene, numel(images), 1), images(:)]; %#ok<AGROW>
            end
            if isempty(ids)
                error('twinbench:bop:truth', ...
                      ['There is no image in %s. It needs scene folders named like 000001, each with a ', ...
                       'scene_gt.json whose keys are image ids such as "0".'], ...
                      fullfile(root, dataset.folder));
            end
            run.note('derived-targets', size(ids, 1));
        end

        function shares = visibility(root, dataset, instances, is_wanted, run)
            %VISIBILITY Each instance's visible share, with the wanted ones filled in where it is NaN.
            shares = instances.visibility;
            unknown = twinbench.core.groups.where(isnan(shares) & is_wanted);
            if isempty(unknown)
                return
            end
            by_image = cellfun(@(part) unknown(part), ...
                               twinbench.core.groups.runs_of(instances.image(unknown)), ...
                               'UniformOutput', false);
            depth_of = @(ids) twinbench.scorers.bop.layout.depth_file(root, dataset, ids(1), ids(2));
            paths = cellfun(@(here) depth_of(instances.ids(here(1), :)), by_image, 'UniformOutput', false);
            has_depth = ~cellfun('isempty', paths);
            assumed = vertcat(zeros(0, 1), by_image{~has_depth});
            run.note('derived-visibility', numel(unknown) - numel(assumed));
            run.note('assumed-visible', numel(assumed), ...
                     twinbench.scorers.bop.estimates.row_names(instances.ids(assumed, :)));
            shares(assumed) = 1;
            if any(has_depth)
                shares = with_drawn(shares, root, instances, by_image(has_depth), paths(has_depth), run);
            end
        end

    end
end

function shares = with_drawn(shares, root, instances, by_image, paths, run)
    % Fill in the instances that BY_IMAGE lists for each depth image of PATHS.
    delta = 15;
    object_ids = unique(instances.ids(vertcat(by_image{:}), 3));
    models = arrayfun(@(id) drawable_mesh(root, id, run), object_ids, 'UniformOutput', false);
    kernel = {'backend', run.options.backend, 'threads', run.options.threads};
    choice = twinbench.kernels.backends.choose('raster', kernel);
    advance = twinbench.core.progress.start('Deriving visibility', numel(paths));
    for k = 1:numel(paths)
        here = by_image{k};
        image = instances.image(here(1));
        depth = twinbench.kit.surface.stack_images({twinbench.scorers.bop.layout.read_depth(paths{k})}, ...
                                                   instances.depth_scale(image), instances.camera(image, :));
        for id = unique(instances.ids(here, 3))'
            chosen = here(instances.ids(here, 3) == id);
            shares(chosen) = twinbench.kit.surface.visible_shares(models{object_ids == id}, ...
                                                                  instances.pose(chosen, :), depth, ...
                                                                  delta, choice);
        end
        advance(1);
    end
end

function model = drawable_mesh(root, object_id, run)
    model = twinbench.scorers.bop.truth.read_mesh(root, object_id, run.aside());
    if isempty(model.faces)
        error('twinbench:pose:model', ...
              ['The model of object %d has no faces, so its visibility cannot be derived from the depth ', ...
               'images. Give a mesh, or write scene_gt_info.json.'], object_id);
    end
end
