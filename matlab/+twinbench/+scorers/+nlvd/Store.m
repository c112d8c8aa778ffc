classdef Store < handle
    %STORE One subset's annotations, read piecemeal from what `twinbench nlvd pack` wrote.
    %   Values have the form that JSONDECODE gives them. docs/formulas.md describes the columns.

    properties (Access = private)
        file
        fields
        indexes = struct()
    end

    methods (Static)

        function store = open_store(folder, subset)
            %OPEN_STORE The subset's STORE, or [] if the annotation files are to be read.
            store = [];
            path = fullfile(folder, [subset, '_region_description.h5']);
            if ~isfile(path)
                return
            end
            sources = twinbench.scorers.nlvd.annotations.source_files(folder, subset);
            file = twinbench.scorers.nlvd.ColumnFile(path);
            advice = 'Run `twinbench nlvd pack` on its folder again';
            if isempty(file.header)
                identifier = 'twinbench:nlvd:storeVersion';
                message = sprintf(['%s is a store of version %d, but this twinbench reads version 1. ', ...
                                   '%s, or upgrade twinbench.'], path, file.version, advice);
            else
                if ~strcmp(file.header.subset, subset)
                    file.refuse_as_damaged();
                end
                changed = first_changed(sources, file.header.sources);
                if isempty(changed)
                    store = twinbench.scorers.nlvd.Store(file);
                    return
                end
                if ~isfield(sources, 'regions')
                    advice = ['Put back the region file, which is missing. ', advice];
                end
                identifier = 'twinbench:nlvd:storeStale';
                message = sprintf('%s is stale: it was not made from the present %s. %s.', ...
                                  path, twinbench.formats.files.file_name(changed), advice);
            end
            if ~isfield(sources, 'regions')
                error(identifier, '%s', message);
            end
            warning(identifier, '%s The annotation files are read in its place.', message);
        end

    end

    methods

        function self = Store(file)
            self.file = file;
            self.fields = fieldnames(file.header.plain_record);
        end

        function answer = has(self, lists)
            %HAS Whether 'level1' or 'level2' was packed.
            answer = isfield(self.file.header.columns, [lists, '_keys']);
        end

        function content = splits(self)
            %SPLITS The image ids of each subset; no fields if the folder had no splits.
            content = jsondecode(char(self.file.whole('splits')'));
        end

        function ids = images(self)
            %IMAGES The keys of im2rid.
            ids = double(self.kept('im2rid_keys'));
        end

        function lists = flat_lists(self, name)
            %FLAT_LISTS The keys, counts and joined ids of 'im2rid', 'level1' or 'level2'.
            bounds = double(self.kept([name, '_bounds']));
            lists.keys = double(self.kept([name, '_keys']));
            lists.counts = diff(bounds, 1, 1);
            lists.ids = double(self.file.stretch([name, '_ids'], 0, bounds(end)));
        end

        function ids = id_list(self, name, image)
            %ID_LIST One image's list in such a map; an empty one if it has none.
            [start, stop] = self.span(name, image);
            ids = double(self.file.stretch([name, '_ids'], start, stop));
        end

        function records = regions(self, image)
            %REGIONS An image's region records as a cell column, skipping ids that have none.
            [start, stop] = self.span('im2rid', image);
            present = self.file.stretch('region_places', start, stop) >= 0;
            records = self.records(start, stop, twinbench.core.groups.where(present));
        end

        function [values, has_record, odd_rows, odd] = region_table(self, fields)
            %REGION_TABLE These fields for each region row, and which rows have a record.
            %   The values of ODD_ROWS are not in the table, but in the cell of records ODD.
            has_record = self.file.whole('region_places') >= 0;
            [~, chosen] = ismember(fields, self.fields);
            values = self.plain_values(0, numel(has_record), chosen);
            [odd_rows, odd] = self.odd_records(0, numel(has_record));
        end

        function [texts, found] = phrases(self, ids)
            %PHRASES The phrases of a column of text ids; none unless all are FOUND.
            known = self.kept('phrase_ids');
            places = count_up_to(known, ids);
            found = places > 0;
            found(found) = double(known(places(found))) == ids(found);
            texts = {};
            if all(found)
                starts = double(self.file.at('phrase_bounds', places));
                counts = double(self.file.at('phrase_bounds', places + 1)) - starts;
                [~, bytes] = twinbench.core.groups.expand(starts + 1, counts);
                texts = twinbench.formats.text.span_texts(self.file.at('phrase_text', bytes), ...
                                                          twinbench.core.groups.starts_of(counts), counts);
            end
        end

        function packed = phrase_columns(self)
            %PHRASE_COLUMNS The sorted text ids, the bounds of their phrases, and those as UTF-8.
            packed = struct('ids', self.kept('phrase_ids'), ...
                            'bounds', self.file.whole('phrase_bounds'), ...
                            'utf8', self.file.whole('phrase_text'));
        end

        function content = map(self, name)
            %MAP The whole of im2rid, rid2r, tid2p, level1 or level2, with fields x<id>.
            if strcmp(name, 'rid2r')
                [places, chosen] = unique(self.file.whole('region_places'));
                chosen = reshape(chosen(places >= 0), [], 1);
                keys = self.file.whole('im2rid_ids');
                values = self.records(0, numel(keys), chosen);
                keys = keys(chosen);
            elseif strcmp(name, 'tid2p')
                [~, order] = sort(self.file.whole('phrase_places'));
                keys = self.file.whole('phrase_ids');
                bounds = double(self.file.whole('phrase_bounds'));
                values = twinbench.formats.text.span_texts(self.file.whole('phrase_text'), ...
                                                           bounds(1:end - 1) + 1, diff(bounds, 1, 1));
                [keys, values] = deal(keys(order), values(order));
            else
                lists = self.flat_lists(name);
                keys = lists.keys;
                values = mat2cell(lists.ids, lists.counts, 1);
                values(lists.counts == 0) = {[]};
            end
            content = struct();
            if ~isempty(keys)
                names = cellstr(reshape(sprintf('x%-10d', keys), 11, [])');
                content = cell2struct(values(:), names, 1);
            end
        end

    end

    methods (Access = private)

        function values = kept(self, name)
            if ~isfield(self.indexes, name)
                values = self.file.whole(name);
                self.indexes.(name) = values;
            end
            values = self.indexes.(name);
        end

        function [start, stop] = span(self, name, image)
            [start, stop] = deal(0);
            place = find(self.kept([name, '_keys']) == image, 1);
            if ~isempty(place)
                bounds = self.kept([name, '_bounds']);
                [start, stop] = deal(double(bounds(place)), double(bounds(place + 1)));
            end
        end

        function values = plain_values(self, start, stop, chosen_fields)
            values = zeros(stop - start, numel(chosen_fields));
            for k = 1:numel(chosen_fields)
                name = sprintf('field%d', chosen_fields(k) - 1);
                values(:, k) = double(self.file.stretch(name, start, stop));
            end
        end

        function found = records(self, start, stop, chosen)
            % The records of the rows START + CHOSEN, none of which lies after STOP.
            values = self.plain_values(start, stop, 1:numel(self.fields));
            found = num2cell(cell2struct(num2cell(values(chosen, :)), self.fields, 2));
            [odd_rows, odd] = self.odd_records(start, stop);
            [is_odd, place] = ismember(start + chosen, odd_rows);
            found(is_odd) = odd(place(is_odd));
        end

        function [odd_rows, records] = odd_records(self, start, stop)
            % Which of the rows START + 1 to STOP are kept as JSON, and their records.
            odd_rows = self.kept('odd_rows');
            edges = count_up_to(odd_rows, [start; stop] - 1);
            odd_rows = double(odd_rows(edges(1) + 1:edges(2), 1)) + 1;
            records = cell(0, 1);
            if ~isempty(odd_rows)
                bounds = double(self.file.at('odd_bounds', edges + 1));
                text = char(self.file.stretch('odd_text', bounds(1), bounds(2))');
                % The closing 0 makes JSONDECODE give a cell, whatever fields the records have.
                records = jsondecode(['[', text, '0]']);
                records = records(1:end - 1);
            end
        end

    end
end

function counts = count_up_to(sorted, values)
    % How many of SORTED are at most each value. This reads only a few of them, where ISMEMBER
    % and, in MATLAB, core.groups.count_up_to would pass over all on each call.
    counts = zeros(size(values));
    for step = 2.^(nextpow2(numel(sorted) + 1) - 1:-1:0)
        further = min(counts + step, numel(sorted));
        fits = double(sorted(further)) <= values;
        counts(fits) = further(fits);
    end
end

function changed = first_changed(sources, stamps)
    changed = '';
    for role = reshape(fieldnames(sources), 1, [])
        stamp = stamps(strcmp({stamps.role}, role{1}));
        if isempty(stamp) || ~is_as_stamped(sources.(role{1}), stamp)
            changed = sources.(role{1});
            return
        end
    end
end

function same = is_as_stamped(path, stamp)
    [file, reason] = fopen(path, 'r');
    if file < 0
        error('twinbench:file:read', 'Cannot read %s: %s.', path, reason);
    end
    closer = onCleanup(@() fclose(file));
    fseek(file, 0, 'eof');
    same = ftell(file) == stamp.bytes;
    % A small file is always compared by content, which costs little.
    if same && ~(stamp.bytes > 2^24 && is_untouched(path, stamp))
        frewind(file);
        total = 0;
        for k = 1:ceil(stamp.bytes / 2^20)
            total = twinbench.scorers.nlvd.ColumnFile.checksum(fread(file, 2^20, '*uint8'), total);
        end
        same = total == stamp.checksum;
    end
end

function untouched = is_untouched(path, stamp)
    % MATLAB cannot see when a file's status changed, and an editor can set back the other time.
    untouched = false;
    if twinbench.core.interpreter.is_octave()
        status = stat(path);
        untouched = isequal([status.mtime; status.ctime; status.ino], stamp.status);
    end
end
