classdef RecordList < handle
    %RECORDLIST A list of n records, from records.read. Each method gives one key of all as a column.
    %   A record that lacks what is asked for is refused as twinbench:BENCHMARK:record, with a
    %   message that names the file and the record. twinbench.check lists each such record once and
    %   goes on, and so does a list that sets them aside: the columns keep their length, and have 0
    %   or '' in place of a faulty value.
    %
    %   In memory, [] stands for null, and a list of numbers is a vector or a cell.
    %
    %   See also twinbench.formats.records.

    properties (SetAccess = private)
        count  % The number of records, n.
        sound  % An n-by-1 logical that marks the records in which no fault has been found so far.
    end

    properties (Access = private)
        % With a JsonTree or ScannedTree, the items and the values of a column are its nodes.
        % Without one, the items are a struct array or a cell of structs, and the values are a cell column.
        tree
        items
        source
        noun
        cause
        run
        set_aside
        collapsed = 0
    end

    methods

        function self = RecordList(tree, list, source, noun, cause, run, set_aside, lone_key)
            %RECORDLIST Made by twinbench.formats.records.read; the arguments are private.
            self.tree = tree;
            self.source = source;
            self.noun = noun;
            self.cause = cause;
            self.run = run;
            self.set_aside = nargin > 6 && set_aside;
            if isempty(tree)
                is_list = isstruct(list) || iscell(list) || isempty(list);
            else
                % JSONENCODE writes a list of one as its member, which LONE_KEY then identifies.
                self.collapsed = double(nargin > 7 && tree.member(list, lone_key) > 0);
                is_list = self.collapsed || tree.kinds(list) == '[';
            end
            if ~is_list
                error(['twinbench:', cause], ...
                      '%s must have a list with one object per %s: [{...}, {...}].', source, noun);
            end
            if self.collapsed
                self.items = list;
                are_objects = true;
            elseif ~isempty(tree)
                self.items = tree.children(list);
                are_objects = tree.kinds(self.items) == '{';
            elseif isstruct(list)
                self.items = list(:);
                are_objects = true(numel(list), 1);
            else
                self.items = twinbench.core.values.as_cells(list)';
                are_objects = cellfun('isclass', self.items, 'struct') & ...
                    cellfun('prodofsize', self.items) == 1;
                self.items(~are_objects) = {struct()};
            end
            self.count = numel(self.items);
            self.sound = true(self.count, 1);
            self.require(are_objects, 'to be an object, whole and well formed');
        end

        function values = ids(self, key, distinct)
            %IDS The n-by-1 whole numbers under KEY, each smaller than 2^53 in size.
            %   The text '7' is 7. If the optional DISTINCT is true, no two records may have the same.
            key = twinbench.core.values.plain_text(key);
            values = self.unchecked_ids(key);
            whole = ~isnan(values);
            self.require(whole, [with_article(key), ' that is a whole number']);
            if nargin > 2 && distinct
                self.require(twinbench.core.groups.is_first(values), [with_article(key), ' of its own']);
            end
            values(~whole) = 0;
        end

        function values = texts(self, key, distinct)
            %TEXTS The texts under KEY, as an n-by-1 cell of char.
            %   If the optional DISTINCT is true, no two records may have the same.
            key = twinbench.core.values.plain_text(key);
            [values, is_text] = self.as_texts(self.column(key));
            self.require(is_text, [with_article(key), ' that is text']);
            if nargin > 2 && distinct
                owner = find(is_text);
                [~, ~, code] = unique(values(owner));
                self.require(twinbench.core.groups.is_first(code(:)), ...
                             [with_article(key), ' of its own'], owner);
            end
        end

        function values = numbers(self, key, default)
            %NUMBERS The n-by-1 finite numbers under KEY. Text, true and false are not numbers.
            %   A record without the key, or with null, gets the optional DEFAULT. If there is none,
            %   it is refused.
            key = twinbench.core.values.plain_text(key);
            given = self.column(key);
            values = self.as_numbers(given);
            holds = isfinite(values);
            values(~holds) = 0;
            if nargin > 2 && ~isempty(default)
                absent = self.are_absent(given);
                values(absent) = default;
                holds(absent) = true;
            end
            self.require(holds, [with_article(key), ' that is a finite number']);
        end

        function values = matrix(self, key, width)
            %MATRIX An n-by-WIDTH matrix: under KEY, each record has a list of WIDTH finite numbers.
            key = twinbench.core.values.plain_text(key);
            values = self.unchecked_matrix(key, width);
            holds = all(isfinite(values), 2);
            self.require(holds, sprintf('%s of %d finite numbers', with_article(key), width));
            values(~holds, :) = 0;
        end

        function [values, owner] = nested(self, key, width)
            %NESTED Read under KEY a list of any number of rows, each of WIDTH finite numbers.
            %   VALUES is m-by-WIDTH, with the rows of all records in order, and the m-by-1 OWNER has
            %   the record of each, from 1. A record without the key, or with null, has no rows. In
            %   memory, a record's rows are a matrix or a cell of vectors.
            key = twinbench.core.values.plain_text(key);
            [members, owner] = self.members(self.column(key));
            values = self.as_rows(members, width);
            holds = all(isfinite(values), 2);
            self.require(holds, sprintf('%s to be a list of lists, each %d finite numbers', key, width), ...
                         owner);
            values(~holds, :) = 0;
        end

    end

    % These are for twinbench's own code, and may change.
    methods (Hidden)

        function require(self, holds, wanted, owner)
            %REQUIRE Refuse as "needs WANTED" where HOLDS is false; OWNER has the record of each mark.
            if all(holds)
                return
            elseif nargin < 4
                owner = 1:self.count;
            end
            faulty = false(self.count, 1);
            faulty(owner(~holds)) = true;
            faulty = faulty & self.sound;
            self.sound(faulty) = false;
            form = '%s: %s %d (counting from 1) needs %s.';
            message_of = @(row) sprintf(form, self.source, self.noun, row, wanted);
            if self.set_aside
                self.run.set_aside(self.cause, faulty, message_of);
            else
                self.run.refuse(self.cause, faulty, message_of);
            end
        end

        function flags = has(self, key)
            %HAS Mark the records that have anything but null under KEY.
            flags = ~self.are_absent(self.column(key));
        end

        function flags = are_empty(self, key)
            %ARE_EMPTY Mark the records that have nothing, null or [] under KEY.
            given = self.column(key);
            flags = self.are_absent(given);
            if ~iscell(given)
                flags = flags | (self.tree.kinds(given) == '[' & self.tree.counts(given) == 0);
            end
        end

        function flags = are_set(self, key)
            %ARE_SET Mark the records that have true or a number above 0 under KEY.
            given = self.column(key);
            if iscell(given)
                flags = cellfun('islogical', given) & cellfun('prodofsize', given) == 1;
                flags(flags) = [given{flags}];
            else
                flags = self.tree.kinds(given) == 't';
            end
            flags = flags | self.as_numbers(given) > 0;
        end

        function count = collapsed_lists(self)
            %COLLAPSED_LISTS How many lists of one were given as their member, in what has been read.
            count = self.collapsed;
        end

        function spelt = spellings(self, key)
            %SPELLINGS A cell with each whole number in its plain digits, other text as it is, and else ''.
            numbers = self.unchecked_ids(key);
            whole = ~isnan(numbers);
            spelt = cell(self.count, 1);
            if ~all(whole)
                spelt = self.unchecked_texts(key);
            end
            [distinct, ~, place] = unique(numbers(whole));
            digits = twinbench.formats.text.spelt_numbers(distinct);
            spelt(whole) = digits(place);
        end

        function [texts, place] = labels(self, key)
            %LABELS A cell column of texts, which may repeat, and each record's place in it or 0.
            %   Text stays as it is, and a whole number is its plain digits. Empty text has no place.
            given = self.column(key);
            numbers = self.as_numbers(given);
            whole = abs(numbers) < flintmax & numbers == fix(numbers);
            others = twinbench.core.groups.where(~whole);
            words = self.as_texts(given(others, 1));
            is_text = ~cellfun('isempty', words);
            [texts, ~, of_text] = unique(words(is_text, 1));
            [distinct, ~, of_number] = unique(numbers(whole, 1));
            place = zeros(self.count, 1);
            place([others(is_text, 1); find(whole)]) = [of_text(:); numel(texts) + of_number(:)];
            texts = [texts(:); twinbench.formats.text.spelt_numbers(distinct)];
        end

        function values = unchecked_ids(self, key)
            %UNCHECKED_IDS IDS with NaN in place of a refusal.
            given = self.column(key);
            values = self.as_numbers(given);
            others = find(isnan(values) & ~self.are_absent(given));
            if ~isempty(others)
                digits = regexp(self.as_texts(given(others)), '^[0-9]+(?!\n)$', 'match', 'once');
                values(others) = str2double(digits);
            end
            values(abs(values) >= flintmax | values ~= fix(values)) = NaN;
        end

        function values = unchecked_texts(self, key)
            %UNCHECKED_TEXTS TEXTS with '' in place of a refusal.
            values = self.as_texts(self.column(key));
        end

        function values = unchecked_numbers(self, key)
            %UNCHECKED_NUMBERS NUMBERS with NaN in place of all that is not a number.
            values = self.as_numbers(self.column(key));
        end

        function values = unchecked_matrix(self, key, width)
            %UNCHECKED_MATRIX MATRIX with NaN in place of a refusal.
            values = self.as_rows(self.column(key), width);
        end

        function [values, lengths, owner] = unchecked_lists(self, key)
            %UNCHECKED_LISTS Read under KEY lists of numbers of any length; a flat list is one of them.
            %   VALUES has all numbers end to end, with NaN for other values. LENGTHS and OWNER have each
            %   list's length and record. What is not a list has the length 0.
            given = self.column(key);
            if iscell(given)
                are_flat = cellfun(@is_flat_list, given);
                given(are_flat) = num2cell(given(are_flat));
                [lists, owner] = self.members(given);
                lists = cellfun(@(list) double(list(:)), self.as_vectors(lists), 'UniformOutput', false);
                lengths = cellfun('prodofsize', lists);
                values = vertcat(zeros(0, 1), lists{:});
            else
                [lists, owner] = self.members(given);
                are_flat = false(self.count, 1);
                are_flat(owner(twinbench.core.groups.opens_run(owner) & lists > 0 & ...
                               self.tree.kinds(lists) ~= '[')) = true;
                lists(are_flat(owner)) = given(owner(are_flat(owner)));
                kept = ~are_flat(owner) | twinbench.core.groups.opens_run(owner);
                [lists, owner] = deal(lists(kept, 1), owner(kept, 1));
                lists = lists .* (self.tree.kinds(lists) == '[');
                lengths = self.tree.counts(lists);
                values = self.tree.numbers(self.tree.children(lists));
            end
            self.collapsed = self.collapsed + nnz(are_flat);
        end

        function [values, tree] = column(self, key)
            %COLUMN The values under KEY, for other modules of formats: nodes of the TREE, or a cell column.
            tree = self.tree;
            if ~isempty(self.tree)
                values = self.tree.member(self.items, key);
                return
            end
            values = cell(self.count, 1);
            if iscell(self.items)
                has_key = cellfun(@(item) isfield(item, key), self.items);
                values(has_key) = cellfun(@(item) item.(key), self.items(has_key), 'UniformOutput', false);
            elseif isfield(self.items, key)
                values(:) = {self.items.(key)};
            end
        end

    end

    methods (Access = private)

        function [found, owner] = members(self, lists)
            % What the lists hold, and the list of each. What is not a list has one faulty member.
            if iscell(lists)
                lists = cellfun(@members_of, lists, 'UniformOutput', false);
                counts = cellfun('prodofsize', lists);
                owner = twinbench.core.groups.expand(counts, counts);
                found = vertcat(cell(0, 1), lists{:});
            else
                is_list = self.tree.kinds(lists) == '[';
                [found, owner] = self.tree.children(lists .* is_list);
                others = twinbench.core.groups.where(~is_list & ~self.are_absent(lists));
                [owner, order] = sort([owner; others]);
                found = [found; zeros(size(others))];
                found = found(order, 1);
            end
        end

        function absent = are_absent(self, given)
            if iscell(given)
                absent = cellfun('isempty', given) & ~cellfun('isclass', given, 'char');
            else
                absent = given == 0 | self.tree.kinds(given) == 'z';
            end
        end

        function values = as_numbers(self, given)
            % NaN for all that is not a number.
            if iscell(given)
                values = NaN(size(given));
                fits = cellfun('prodofsize', given) == 1;
                fits(fits) = cellfun(@is_real_vector, given(fits));
                values(fits) = cellfun(@double, given(fits));
            else
                values = self.tree.numbers(given);
            end
        end

        function [values, is_text] = as_texts(self, given)
            if iscell(given)
                values = given;
                is_text = cellfun('isclass', values, 'char') & cellfun('size', values, 1) <= 1;
                values(~is_text | cellfun('isempty', values)) = {''};
            else
                values = self.tree.texts(given);
                is_text = self.tree.kinds(given) == '"';
            end
        end

        function lists = as_vectors(self, lists)
            % Each list in memory as a vector, and [] for all that is not a list.
            boxed = cellfun('isclass', lists, 'cell');
            lists(boxed) = cellfun(@(list) self.as_numbers(list), lists(boxed), 'UniformOutput', false);
            lists(~cellfun(@is_real_vector, lists)) = {[]};
        end

        function values = as_rows(self, lists, width)
            % A row of NaN for all that is not a list of this width.
            values = NaN(numel(lists), width);
            if iscell(lists)
                lists = self.as_vectors(lists);
                fits = cellfun('prodofsize', lists) == width;
                lists = cellfun(@(list) double(list(:)'), lists(fits), 'UniformOutput', false);
                values(fits, :) = vertcat(zeros(0, width), lists{:});
            else
                fits = self.tree.counts(lists) == width & self.tree.kinds(lists) == '[';
                values(fits, :) = reshape(self.tree.numbers(self.tree.children(lists(fits))), width, [])';
            end
        end

    end
end

function text = with_article(key)
    text = ['a ', key];
    if ~isempty(key) && any(key(1) == 'aeiou')
        text = ['an ', key];
    end
end

function answer = is_real_vector(value)
    answer = isnumeric(value) && isreal(value) && isvector(value);
end

function answer = is_flat_list(list)
    % JSONDECODE gives a flat list as a column, and a list of one list as a row.
    answer = ~isempty(list) && ((isnumeric(list) && iscolumn(list)) || ...
                                (iscell(list) && ~iscell(list{1}) && numel(list{1}) < 2));
end

function members = members_of(list)
    % JSONDECODE gives equally long lists as the rows of a matrix, and others as a cell.
    if iscell(list) || isempty(list)
        members = twinbench.core.values.as_cells(list)';
    elseif isnumeric(list) && ismatrix(list)
        members = num2cell(list, 2);
    else
        members = {[]};
    end
end
