classdef nlvd_test < handle
    %NLVD_TEST A result file that is open for writing, one whole image at a time.
    %   TEST = nlvd_test(DATASET, TEST_DIR, LEVEL_ID) creates TEST_DIR/level_<LEVEL_ID>.txt, for
    %   level 0 (the default), 1 or 2. A non-empty earlier file is renamed to
    %   level_<LEVEL_ID>.txt.bak<number>. DATASET.create_test makes one in the usual folder.
    %
    %   TEST = nlvd_test(..., 'resume', true) continues an earlier file, after dropping a
    %   half-written last image. TEST.remaining_image_ids() lists what is left to do.
    %
    %   While the file is open, another process that opens it gets twinbench:file:locked.
    %
    %   nlvd_test Properties:
    %       dataset     - The nlvd_dataset that is being tested.
    %       test_dir    - The folder of the result file.
    %       level_id    - 0, 1 or 2.
    %       result_path - The path of the result file.
    %       backup_path - Where the earlier file went, or ''.
    %       is_finished - Whether the file is closed.
    %       fid         - The open file.
    %
    %   nlvd_test Methods:
    %       text_ids            - What to look for in an image: test.text_ids(IMAGE_ID)
    %       set_results         - Write an image: test.set_results(IMAGE_ID, TEXT_IDS, BOXES_AND_SCORES)
    %       remaining_image_ids - The images that the file does not hold yet.
    %       finish              - Close the file.
    %
    %   For more, ask for a method's own help, as in help nlvd_test.set_results.
    %
    %   See also nlvd_dataset, nlvd_evaluation, demo.

    properties (SetAccess = private)
        dataset             % The nlvd_dataset that is being tested.
        test_dir            % The folder of the result file.
        level_id            % 0, 1 or 2.
        result_path         % The path of the result file.
        backup_path = ''    % Where the earlier file went, or ''.
        is_finished = true  % Whether the file is closed.
        fid = -1            % The open file.
    end

    properties (Access = private)
        lock
        opened_name
        resumed_images = []
        written_images = []
        first_scores = zeros(0, 1)
        has_warned = false
    end

    methods

        function self = nlvd_test(dataset, test_dir, varargin)
            %NLVD_TEST Open the result file.
            if nargin < 2 || ~isa(dataset, 'nlvd_dataset')
                usage_error();
            end
            [test_dir, varargin] = twinbench.core.values.plain_text(test_dir, varargin);
            [level_id, resume] = test_arguments(varargin);
            self.dataset = dataset;
            self.test_dir = test_dir;
            self.level_id = dataset.ready_level(level_id);
            path = fullfile(twinbench.scorers.nlvd.annotations.absolute_path(test_dir), ...
                            sprintf('level_%d.txt', self.level_id));
            self.result_path = path;

            % It stays local until the file is open, so that an error releases it.
            new_lock = twinbench.formats.WriterLock(path);
            has_content = size_of(path) > 0;
            if has_content && resume
                self.resumed_images = twinbench.nlvd.resume.keep_whole_blocks(path, dataset, ...
                                                                              self.level_id);
                left = numel(self.remaining_image_ids());
                verbs = {'remain', 'remains'};
                fprintf(2, 'Resuming %s: %d of %s %s.\n', path, left, ...
                        twinbench.core.grammar.counted(numel(dataset.split_ids), 'image'), ...
                        verbs{1 + (left == 1)});
            else
                self.backup_path = start_result_file(path, has_content);
            end
            [self.fid, reason] = fopen(path, 'a');
            if self.fid < 0
                error('twinbench:file:write', 'Cannot write %s: %s.', path, reason);
            end
            self.lock = new_lock;
            self.opened_name = fopen(self.fid);
            self.is_finished = false;
        end

        function ids = text_ids(self, image_id)
            %TEXT_IDS The text ids to look for in an image at this level, a column.
            ids = test_text_ids(self.dataset, image_id, self.level_id);
        end

        function image_ids = remaining_image_ids(self)
            %REMAINING_IMAGE_IDS The subset's images that the file does not hold yet, a column.
            image_ids = image_ids_in_subset(self.dataset);
            done = ismember(image_ids, [self.resumed_images(:); self.written_images(:)]);
            image_ids = reshape(image_ids(~done), [], 1);
        end

        function set_results(self, image_id, ids, boxes_and_scores)
            %SET_RESULTS Check an image's detections, then write and flush all of them or none.
            %   test.set_results(IMAGE_ID, TEXT_IDS, BOXES_AND_SCORES) writes a line for each text
            %   id. BOXES_AND_SCORES is a cell parallel to TEXT_IDS of n x 5 matrices
            %   [y1, x1, y2, x2, score], best box first. Coordinates are 1-based and inclusive. The
            %   file gets them truncated toward zero, and the score with six decimals. If those
            %   lose the ranking, as for scores near 1e-7, it warns once, as twinbench:nlvd:lostRanking.
            %
            %   test.set_results(IMAGE_ID, BOXES_AND_SCORES) takes test.text_ids(IMAGE_ID) as ids.
            narginchk(3, 4);
            if self.is_finished || ~self.has_file()
                error('twinbench:nlvd:finished', ...
                      '%s is finished. Open it with ''resume'', true to add images.', ...
                      self.result_path);
            end
            image = known_image(self.dataset, twinbench.core.values.plain_text(image_id));
            if any(self.resumed_images == image)
                error('twinbench:nlvd:imageDone', ...
                      ['Image %d is already in %s and would count twice. ', ...
                       'Loop over remaining_image_ids().'], image, self.result_path);
            end
            asked = self.text_ids(image);
            if nargin < 4
                boxes_and_scores = ids;
                ids = asked;
            end
            ids = twinbench.core.values.plain_text(ids);
            [written, scores, block] = twinbench.nlvd.blocks.format_block(image, ids, boxes_and_scores);

            % Another block after a half-written one would make that one look whole. So the test
            % counts as finished while it writes, and stays so after an error or an interrupt.
            self.is_finished = true;
            fseek(self.fid, 0, 'eof');
            span = ftell(self.fid) + [0, numel(block)];
            twinbench.nlvd.resume.note_block(self.result_path, span, written, asked);
            fwrite(self.fid, block, 'uint8');
            % Seeking flushes the buffer, and so shows a full disk.
            if fseek(self.fid, 0, 'eof') ~= 0 || ftell(self.fid) ~= span(2)
                error('twinbench:file:write', ...
                      'Cannot write %s: the disk may be full. Resume it to go on.', ...
                      self.result_path);
            end
            self.written_images(end + 1) = image;
            self.is_finished = false;
            self.watch_scores(scores);
        end

        function finish(self)
            %FINISH Close the file, so that another process may open it. Calling it again does nothing.
            self.is_finished = true;
            if self.has_file()
                fclose(self.fid);
            end
            self.fid = -1;
            if ~isempty(self.lock)
                self.lock.release();
            end
        end

        function delete(self)
            %DELETE Close the file when the object goes.
            self.finish();
        end

    end

    methods (Access = private)

        function watch_scores(self, scores)
            % Warn if six decimals keep no more than half of the first different scores apart.
            sampled_scores = 10000;
            room = sampled_scores - numel(self.first_scores);
            if self.has_warned || room == 0 || isempty(scores)
                return
            end
            self.first_scores = [self.first_scores; scores(1:min(room, end))];
            given = unique(self.first_scores);
            kept = numel(unique(floor(given * 1e6 + 0.5)));
            if 2 * kept <= numel(given)
                self.has_warned = true;
                warning('twinbench:nlvd:lostRanking', ...
                        ['%s: Six decimals turn %d different scores into %d, which loses their ', ...
                         'ranking and changes AP. Write scores that lie further apart, such as ', ...
                         'logarithms or logits.'], self.result_path, numel(given), kept);
            end
        end

        function is_open = has_file(self)
            % After fclose('all') the number may belong to another file.
            is_open = self.fid >= 0 && strcmp(fopen(self.fid), self.opened_name);
        end

    end
end

function [level_id, resume] = test_arguments(given)
    level_id = [];
    resume = false;
    if mod(numel(given), 2) == 1
        level_id = given{1};
        given = given(2:end);
    end
    if isempty(given)
        return
    end
    resume = given{2};
    if numel(given) > 2 || ~strcmpi(given{1}, 'resume') || ...
            ~(isequal(resume, true) || isequal(resume, false))
        usage_error();
    end
end

function usage_error()
    error('twinbench:nlvd:usage', ...
          'Call nlvd_test(dataset, test_dir, level_id), and add ''resume'', true to continue.');
end

function count = size_of(path)
    count = 0;
    if isfile(path)
        [file, reason] = fopen(path, 'r');
        if file < 0
            error('twinbench:file:write', 'Cannot write %s: %s.', path, reason);
        end
        fseek(file, 0, 'eof');
        count = ftell(file);
        fclose(file);
    end
end

function backup = start_result_file(path, has_content)
    % Make way for a new result file. BACKUP is where the earlier one went, or ''.
    backup = '';
    journal = twinbench.nlvd.resume.journal_of(path);
    try
        if has_content
            backup = move_to_backup(path);
            fprintf(2, 'The earlier results are kept as %s.\n', backup);
        end
        twinbench.formats.output.remove_file(journal);
    catch failure
        error('twinbench:file:write', 'Cannot write %s: %s.', path, failure.message);
    end
end

function backup = move_to_backup(path)
    number = 0;
    backup = path;
    while isfile(backup) || isfolder(backup)
        number = number + 1;
        backup = sprintf('%s.bak%d', path, number);
    end
    twinbench.formats.output.move_file(path, backup);
end
