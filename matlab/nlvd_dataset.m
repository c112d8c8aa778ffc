classdef nlvd_dataset < handle
    %NLVD_DATASET The regions, phrases and test queries of one subset, in 1-based pixels.
    %   DATASET = nlvd_dataset(DATASET_NAME, SUBSET_NAME) opens the subset 'train' (the default),
    %   'val' or 'test' in <root>/annotations/DATASET_NAME (default 'vg_v1').
    %
    %   DATASET = nlvd_dataset(DATASET_NAME, SUBSET_NAME, ROOT), or (..., 'root', ROOT), names the
    %   folder that holds annotations/, images/ and results/. By default it is TWINBENCH_ROOT, else
    %   the current folder if it has annotations/, else the checkout.
    %
    %   After `twinbench nlvd pack` it reads from the store only what is asked for.
    %
    %   nlvd_dataset Properties:
    %       dataset_name - The folder in <root>/annotations.
    %       subset_name  - 'train', 'val' or 'test'.
    %       toolbox_path - The root.
    %       split_ids    - The image ids of this subset.
    %       im2rid       - Region ids, in fields x<image id>.
    %       rid2r        - Region records as stored (0-based), in fields x<region id>.
    %       tid2p        - Phrases, in fields x<text id>.
    %       level1       - Level-1 text ids, in fields x<image id>; [] outside test.
    %       level2       - The same for level 2.
    %
    %   nlvd_dataset Methods:
    %       image_ids_in_subset - IDS = dataset.image_ids_in_subset()
    %       annotation          - An image's path and regions: dataset.annotation(IMAGE_ID)
    %       text_id_to_phrase   - PHRASES = dataset.text_id_to_phrase(TEXT_IDS)
    %       test_text_ids       - What to look for: dataset.test_text_ids(IMAGE_ID, LEVEL_ID)
    %       create_test         - Open a result file: TEST = dataset.create_test(TITLE, LEVEL_ID)
    %
    %   For more, ask for a method's own help, as in help nlvd_dataset.annotation.
    %
    %   See also nlvd_test, nlvd_evaluation, demo.

    properties (SetAccess = private)
        dataset_name  % A folder in <root>/annotations.
        subset_name   % 'train', 'val' or 'test'.
        toolbox_path  % The root.
        split_ids     % The image ids of this subset, a column.
    end

    properties (Dependent, SetAccess = private)
        im2rid  % Region ids, in fields x<image id>.
        rid2r   % Region records as stored (0-based), in fields x<region id>.
        tid2p   % Phrases, in fields x<text id>.
        level1  % Level-1 text ids in fields x<image id>, read on first use; [] outside test.
        level2  % The same for level 2.
    end

    properties (Access = private)
        data_dir
        known_images
        store
        maps = struct()
    end

    methods

        function self = nlvd_dataset(varargin)
            %NLVD_DATASET Open the subset. An omitted or [] argument takes its default.
            [self.dataset_name, subset, root] = dataset_arguments(varargin);
            self.subset_name = subset;
            self.toolbox_path = twinbench.nlvd.toolbox.toolbox_root(root);
            self.data_dir = twinbench.nlvd.toolbox.annotation_folder(self.toolbox_path, ...
                                                                     self.dataset_name);
            self.store = twinbench.scorers.nlvd.Store.open_store(self.data_dir, subset);
            if isempty(self.store)
                content = twinbench.scorers.nlvd.annotations.load_regions(self.data_dir, subset);
                self.maps = struct('im2rid', content.im2rid, 'rid2r', content.rid2r, ...
                                   'tid2p', content.tid2p);
                annotated = twinbench.scorers.nlvd.ids.ids_of(content.im2rid);
                splits = struct();  % The .mat download has none.
                if ~isempty(twinbench.formats.files.find_file(self.data_dir, 'subset_splits.json'))
                    splits = twinbench.scorers.nlvd.annotations.load_splits(self.data_dir);
                end
            else
                annotated = self.store.images();
                splits = self.store.splits();
            end
            self.split_ids = annotated;
            if isfield(splits, subset)
                self.split_ids = reshape(splits.(subset), [], 1);
            end
            self.known_images = unique([self.split_ids; annotated]);
        end

        function content = get.im2rid(self)
            content = self.whole_map('im2rid');
        end

        function content = get.rid2r(self)
            content = self.whole_map('rid2r');
        end

        function content = get.tid2p(self)
            content = self.whole_map('tid2p');
        end

        function queries = get.level1(self)
            queries = self.queries_of(1);
        end

        function queries = get.level2(self)
            queries = self.queries_of(2);
        end

        function image_ids = image_ids_in_subset(self)
            %IMAGE_IDS_IN_SUBSET The ids of the subset's images, a column in the splits' order.
            image_ids = self.split_ids;
        end

        function content = annotation(self, image_id)
            %ANNOTATION A struct with image_id, image_path and regions (an n x 1 struct array).
            %   A region has x, y (its 1-based top left corner), width, height, phrase_id, phrase
            %   and any further fields of its record. It may leave the image. The path is that of
            %   <id>.jpg in <root>/images/<dataset>, else in <root>/images. If neither has the file,
            %   it is the bare name.
            image_id = twinbench.core.values.plain_text(image_id);
            image = self.known_image(image_id);
            regions = one_based_regions(self.regions_of(image));
            phrases = self.text_id_to_phrase([regions.phrase_id]);
            if ~isempty(regions)
                [regions.phrase] = phrases{:};
            end
            name = sprintf('%d.jpg', image);
            path = fullfile(self.toolbox_path, 'images', self.dataset_name, name);
            if ~isfile(path)
                path = fullfile(self.toolbox_path, 'images', name);
            end
            if ~isfile(path)
                path = name;
            end
            content = struct('image_id', {image_id}, 'image_path', path, 'regions', regions);
        end

        function phrases = text_id_to_phrase(self, text_ids)
            %TEXT_ID_TO_PHRASE The phrase of each text id, as an n x 1 cell of char ([] for none).
            phrases = [];
            ids = twinbench.scorers.nlvd.ids.as_ids(twinbench.core.values.plain_text(text_ids));
            if isempty(ids)
                return
            end
            if isempty(self.store)
                [phrases, found] = twinbench.scorers.nlvd.ids.look_up(self.maps.tid2p, ids);
            else
                [phrases, found] = self.store.phrases(ids);
            end
            if ~all(found)
                error('twinbench:nlvd:unknownText', 'Text id %d is not in the %s subset.', ...
                      ids(find(~found, 1)), self.subset_name);
            end
        end

        function text_ids = test_text_ids(self, image_id, level_id)
            %TEST_TEXT_IDS The text ids to look for in an image, a column.
            %   Level 0 (the default) gives one id per region, so ids can repeat. Levels 1 and 2,
            %   for the test subset only, give the fixed query sets, which add phrases that are
            %   not in the image.
            if nargin < 3
                level_id = [];
            end
            [image_id, level_id] = twinbench.core.values.plain_text(image_id, level_id);
            level = self.ready_level(level_id);
            image = self.known_image(image_id);
            if level == 0
                text_ids = cellfun(@(region) region.phrase_id, self.regions_of(image));
            elseif self.is_stored(level)
                text_ids = self.store.id_list(sprintf('level%d', level), image);
            else
                lists = twinbench.scorers.nlvd.ids.look_up(self.queries_of(level), image);
                text_ids = lists{1};
            end
            text_ids = reshape(double(text_ids), [], 1);
        end

        function test = create_test(self, test_title, varargin)
            %CREATE_TEST Open <root>/results/<dataset>/TEST_TITLE/level_<LEVEL_ID>.txt for results.
            %   TEST = dataset.create_test(TEST_TITLE, LEVEL_ID) keeps an earlier file as a backup.
            %   TEST = dataset.create_test(..., 'resume', true) continues it. See nlvd_test.
            test_title = twinbench.core.values.plain_text(test_title);
            folder = twinbench.nlvd.toolbox.result_folder(self.toolbox_path, ...
                                                          self.dataset_name, test_title);
            test = nlvd_test(self, folder, varargin{:});
        end

        function disp(self)
            %DISP Show a summary; listing the properties would read the level files.
            fprintf('  nlvd_dataset: %d %s images in %s\n', numel(self.split_ids), ...
                    self.subset_name, self.data_dir);
        end

    end

    % These serve nlvd_test and are not public.
    methods (Hidden)

        function level = ready_level(self, level_id)
            level = 0;
            if ~isempty(level_id)
                level = twinbench.scorers.nlvd.ids.as_ids(level_id);
            end
            if ~isscalar(level) || ~any(level == 0:2)
                error('twinbench:nlvd:level', 'The level must be 0, 1 or 2; got %s.', ...
                      twinbench.core.values.describe(level_id));
            end
            if level > 0 && ~self.is_stored(level) && ~isstruct(self.queries_of(level))
                error('twinbench:nlvd:testOnly', ...
                      'Level %d exists for the test subset only, not for %s.', ...
                      level, self.subset_name);
            end
        end

        function image = known_image(self, image_id)
            image = twinbench.scorers.nlvd.ids.as_ids(image_id);
            if ~isscalar(image) || ~any(self.known_images == image)
                error('twinbench:nlvd:unknownImage', 'Image %s is not in the %s subset.', ...
                      twinbench.core.values.describe(image_id), self.subset_name);
            end
        end

        function known = has_images(self, images)
            known = ismember(images, self.known_images);
        end

    end

    methods (Access = private)

        function content = whole_map(self, name)
            if ~isfield(self.maps, name)
                content = self.store.map(name);
                self.maps.(name) = content;
            end
            content = self.maps.(name);
        end

        function answer = is_stored(self, level)
            answer = ~isempty(self.store) && self.store.has(sprintf('level%d', level));
        end

        function queries = queries_of(self, level)
            queries = [];
            name = sprintf('level%d', level);
            if isfield(self.maps, name) || self.is_stored(level)
                queries = self.whole_map(name);
            elseif strcmp(self.subset_name, 'test')
                queries = twinbench.scorers.nlvd.annotations.load_queries(self.data_dir, level);
                self.maps.(name) = queries;
            end
        end

        function records = regions_of(self, image)
            if ~isempty(self.store)
                records = self.store.regions(image);
                return
            end
            lists = twinbench.scorers.nlvd.ids.look_up(self.maps.im2rid, image);
            [records, found] = twinbench.scorers.nlvd.ids.look_up(self.maps.rid2r, lists{1});
            records = records(found);
        end

    end
end

function [dataset, subset, root] = dataset_arguments(given)
    given = twinbench.core.values.plain_text(given);
    values = {'vg_v1', 'train', []};
    if numel(given) >= 2 && strcmpi(given{end - 1}, 'root')
        values{3} = given{end};
        given = given(1:end - 2);
    end
    if numel(given) > 3
        error('twinbench:nlvd:usage', 'Call nlvd_dataset(dataset_name, subset_name, root).');
    end
    is_given = find(~cellfun('isempty', given));
    values(is_given) = given(is_given);
    [dataset, subset, root] = values{:};
    if ~ischar(subset) || strcmp(subset, 'unused')
        error('twinbench:nlvd:subset', 'The subset must be train, val or test; got %s.', ...
              twinbench.core.values.describe(subset));
    end
end

function regions = one_based_regions(records)
    % A cell of stored 0-based region records as a 1-based struct column.
    if isempty(records)
        regions = cell2struct(cell(6, 0), {'x', 'y', 'width', 'height', 'phrase_id', 'phrase'}, 1);
        return
    end
    try
        regions = vertcat(records{:});
    catch
        % Some records have further fields, which the others get as [].
        regions = records{1};
        for k = 2:numel(records)
            for name = fieldnames(records{k})'
                regions(k, 1).(name{1}) = records{k}.(name{1});
            end
        end
    end
    corners = num2cell([regions.x; regions.y] + 1);
    [regions.x] = corners{1, :};
    [regions.y] = corners{2, :};
end
