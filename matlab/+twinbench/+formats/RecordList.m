classdef RecordList < handle
    %RECORDLIST A list of n records, from records.read. Each method gives one key of all as a column.
    %   A record that lacks what is asked for is refused as twinbench:BENCHMARK:record, with a
    %   message that names the file and the record. twinbench.check lists each such record once and
    %   goes on: the columns keep their length, and have 0 or '' in place of a faulty value.
    %
    %   In memory, [] stands for null, and a list of numbers is a vector or a cell.
    %
    %   See also twinbench.formats.records.

    properties (SetAccess = private)
        count  % The number of records, n.
        sound  % An n-by-1 logical that marks the records which have not been refused so far.
    end

    properties (Access = private)
        % With a JsonTree, the items and the values of a column are its nodes. Without one, the
        % items are a struct array or a cell of structs, and the values are a cell column.
        tree
        items
        source
        noun
        cause
        run
    end

    methods

        function self = RecordList(tree, list, source, noun, cause, run)
            %RECORDLIST Made by twinbench.formats.records.read; the arguments are private.
            self.tree = tree;
            self.source = source;
            self.noun = noun;
            self.cause = cause;
            self.run = run;
            if isempty(tree)
                is_list = isstruct(list) || iscell(list) || isempty(list);
            else
                is_list = tree.kinds(list) == '[';
            end
            if ~is_list
                error(['twinbench:', cause], '%s must have a list with one object per %s.', source, noun);
            end
            if ~isempty(tree)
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
            self.require(are_objects, 'to be an object');
        end

        function values = ids(self, key, distinct)
            %IDS The n-by-1 whole numbers under KEY, each smaller than 2^53 in size.
            %   The text '7' is 7. If the optional DISTINCT is true, no two records may have the same.
            given = self.column(key);
            values = self.as_numbers(given);
            others = find(isnan(values));
            if ~isempty(others)
                digits = regexp(self.as_texts(given(others)), '^[0-9]+(?!\n)$', 'match', 'once');
                values(others) = str2double(digits);
            end
            whole = abs(values) < flintmax & values == fix(values);
            self.require(whole, [with_article(key), ' that is a whole number']);
            if nargin > 2 && distinct
                self.require(twinbench.core.groups.is_first(values), [with_article(key), ' of its own']);
            end
            values(~whole) = 0;
        end

        function values = texts(self, key, distinct)
            %TEXTS The texts under KEY, as an n-by-1 cell of char.
            %   If the optional DISTINCT is true, no two records may have the same.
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
            [values, owner] = self.unchecked_nested(key, width, false);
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
            self.run.refuse(self.cause, faulty, @(row) sprintf(form, self.source, self.noun, row, wanted));
        end

        function flags = has(self, key)
            %HAS Mark the records that have anything but null under KEY.
            flags = ~self.are_absent(self.column(key));
        end

        function flags = are_true(self, key)
            %ARE_TRUE Mark the records that have true under KEY.
            given = self.column(key);
            if iscell(given)
                flags = cellfun(@(value) islogical(value) && isequal(value, true), given);
            else
                flags = self.tree.kinds(given) == 't';
            end
        end

        function values = unchecked_matrix(self, key, width, chosen)
            %UNCHECKED_MATRIX MATRIX, or its CHOSEN rows, with NaN in place of a refusal.
            lists = self.column(key);
            if nargin > 3
                lists = lists(chosen, 1);
            end
            values = self.as_rows(lists, width, false);
        end

        function [values, owner] = unchecked_nested(self, key, width, allows_more)
            %UNCHECKED_NESTED NESTED with NaN in place of a refusal. With ALLOWS_MORE, long rows are cut.
            %   What is not a list becomes one faulty row.
            lists = self.column(key);
            if iscell(lists)
                lists = cellfun(@members_of, lists, 'UniformOutput', false);
                counts = cellfun('prodofsize', lists);
                owner = twinbench.core.groups.expand(counts, counts);
                members = vertcat(cell(0, 1), lists{:});
            else
                is_list = self.tree.kinds(lists) == '[';
                [members, owner] = self.tree.children(lists .* is_list);
                others = twinbench.core.groups.where(~is_list & ~self.are_absent(lists));
                [owner, order] = sort([owner; others]);
                members = [members; zeros(size(others))];
                members = members(order, 1);
            end
            values = self.as_rows(members, width, allows_more);
        end

    end

    methods (Access = private)

        function values = column(self, key)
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
                fits = cellfun(@is_real_vector, given) & cellfun('prodofsize', given) == 1;
                values(fits) = cellfun(@double, given(fits));
            else
                values = self.tree.numbers(given);
            end
        end

        function [values, is_text] = as_texts(self, given)
            if iscell(given)
                values = cellfun(@twinbench.core.values.plain_text, given, 'UniformOutput', false);
                is_text = cellfun('isclass', values, 'char') & cellfun('size', values, 1) <= 1;
                values(~is_text | cellfun('isempty', values)) = {''};
            else
                values = self.tree.texts(given);
                is_text = self.tree.kinds(given) == '"';
            end
        end

        function values = as_rows(self, lists, width, allows_more)
            % A row of NaN for all that is not a list of this width.
            values = NaN(numel(lists), width);
            if iscell(lists)
                boxed = cellfun('isclass', lists, 'cell');
                lists(boxed) = cellfun(@(list) self.as_numbers(list), lists(boxed), 'UniformOutput', false);
                counts = cellfun('prodofsize', lists) .* cellfun(@is_real_vector, lists);
            else
                counts = self.tree.counts(lists) .* (self.tree.kinds(lists) == '[');
            end
            fits = twinbench.core.groups.where(counts == width | (allows_more & counts > width));
            if iscell(lists)
                heads = cellfun(@(list) double(reshape(list(1:width), 1, [])), lists(fits), ...
                                'UniformOutput', false);
                values(fits, :) = vertcat(zeros(0, width), heads{:});
            else
                flat = self.tree.numbers(self.tree.children(lists(fits)));
                places = twinbench.core.groups.starts_of(counts(fits)) + (0:width - 1);
                values(fits, :) = reshape(flat(places), [], width);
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
