classdef Records < handle
    %RECORDS A list of JSON objects, read a column at a time. A refusal names the record at fault.
    %   The values of a column are nodes of a JsonTree or, for content in memory, a cell column.
    %   In a check, a faulty record is listed and cleared from SOUND.

    properties (SetAccess = private)
        count
        sound
    end

    properties (Access = private)
        tree
        items
        source
        noun
        cause
        run
    end

    methods

        function self = Records(tree, list, source, noun, cause, run)
            %RECORDS The objects in the node LIST of TREE or, if TREE is [], in the array LIST.
            self.tree = tree;
            self.source = source;
            self.noun = noun;
            self.run = run;
            self.cause = ['twinbench:tablebank:', cause];
            if isempty(tree)
                is_list = isstruct(list) || iscell(list) || isempty(list);
            else
                is_list = tree.kinds(list) == '[';
            end
            if ~is_list
                error(self.cause, '%s must have a list with one object per %s.', source, noun);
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

        function values = column(self, key)
            %COLUMN The value under KEY in each record.
            if ~isempty(self.tree)
                values = self.tree.member(self.items, key);
                return
            end
            values = cell(self.count, 1);
            if iscell(self.items)
                has = cellfun(@(item) isfield(item, key), self.items);
                values(has) = cellfun(@(item) item.(key), self.items(has), 'UniformOutput', false);
            elseif isfield(self.items, key)
                values(:) = {self.items.(key)};
            end
        end

        function require_either(self, first, second)
            %REQUIRE_EITHER Refuse a record that has neither key.
            lacking = self.are_absent(self.column(first)) & self.are_absent(self.column(second));
            self.require(~lacking, [first, ' or ', second]);
        end

        function flags = are_true(self, key)
            %ARE_TRUE Mark the records of a file that have true under KEY.
            flags = self.tree.kinds(self.column(key)) == 't';
        end

        function values = names(self, key)
            %NAMES The text under KEY, which each record must have.
            values = self.as_texts(self.column(key));
            self.require(~cellfun('isempty', values), ['a ', key]);
        end

        function values = ids(self, key)
            %IDS The whole number under KEY, which may be written as text.
            given = self.column(key);
            values = self.as_numbers(given);
            others = twinbench.core.groups.where(isnan(values));
            if ~isempty(others)
                words = regexp(self.as_texts(given(others)), '^\d+$', 'match', 'once');
                values(others) = str2double(words);
            end
            self.require(abs(values) < flintmax & values == fix(values), ...
                         ['an ', key, ' that is a whole number']);
        end

        function values = distinct_ids(self, key)
            %DISTINCT_IDS IDS that no two records may share.
            values = self.ids(key);
            self.require(twinbench.core.groups.is_first(values), ['an ', key, ' of its own']);
        end

        function values = numbers(self, key, default)
            %NUMBERS The finite number under KEY, or DEFAULT where there is none.
            given = self.column(key);
            values = self.as_numbers(given);
            values(self.are_absent(given)) = default;
            self.require(isfinite(values), ['a ', key, ' that is a finite number']);
        end

        function [members, owner] = nested(self, key, wanted)
            %NESTED The members of the lists under KEY, and the record of each.
            lists = self.column(key);
            if ~iscell(lists)
                self.require(self.tree.kinds(lists) == '[' | self.are_absent(lists), wanted);
                [members, owner] = self.tree.children(lists);
                return
            end
            lists = cellfun(@members_of, lists, 'UniformOutput', false);
            counts = cellfun('prodofsize', lists);
            owner = twinbench.core.groups.expand(counts, counts);
            members = vertcat(cell(0, 1), lists{:});
        end

        function values = matrix(self, lists, width, wanted, owner, allows_more)
            %MATRIX The first WIDTH coordinates of each list as a row; OWNER has its record.
            values = NaN(numel(lists), width);
            if iscell(lists)
                boxed = cellfun('isclass', lists, 'cell');
                lists(boxed) = cellfun(@(list) self.as_numbers(list), lists(boxed), ...
                                       'UniformOutput', false);
                counts = cellfun('prodofsize', lists) .* cellfun(@is_real_number, lists);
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
            holds = true(self.count, 1);
            limit = twinbench.scorers.tablebank.coco.largest_coordinate();
            holds(owner(~all(abs(values) <= limit, 2))) = false;
            self.require(holds, wanted);
        end

        function boxes = bboxes(self, chosen)
            %BBOXES The bbox of the CHOSEN records, as rows (x1, y1, x2, y2).
            lists = self.column('bbox');
            boxes = self.matrix(lists(chosen, 1), 4, ...
                                'a bbox of four finite numbers, none beyond 1e9', chosen, false);
            boxes(:, 3:4) = boxes(:, 1:2) + boxes(:, 3:4);
        end

    end

    methods (Access = private)

        function require(self, holds, wanted)
            new = find(self.sound & ~holds(:));
            self.sound(new) = false;
            message_of = @(k) sprintf('%s: %s %d (counting from 1) needs %s.', ...
                                      self.source, self.noun, new(k), wanted);
            self.run.refuse_each(numel(new), self.cause, message_of);
        end

        function absent = are_absent(self, given)
            if iscell(given)
                absent = cellfun('isempty', given) & ~cellfun('isclass', given, 'char');
            else
                absent = given == 0 | self.tree.kinds(given) == 'z';
            end
        end

        function values = as_numbers(self, given)
            if iscell(given)
                values = NaN(size(given));
                fits = cellfun(@is_real_number, given) & cellfun('prodofsize', given) == 1;
                values(fits) = cellfun(@double, given(fits));
            else
                values = self.tree.numbers(given);
            end
        end

        function values = as_texts(self, given)
            if iscell(given)
                values = cellfun(@twinbench.core.values.plain_text, given, 'UniformOutput', false);
                values(~cellfun('isclass', values, 'char')) = {''};
            else
                values = self.tree.texts(given);
            end
        end

    end
end

function answer = is_real_number(value)
    answer = isnumeric(value) && isreal(value);
end

function members = members_of(list)
    % JSONDECODE gives equally long lists as the rows of a matrix, and others as a cell.
    if iscell(list) || isempty(list)
        members = twinbench.core.values.as_cells(list)';
    else
        members = num2cell(list, 2);
    end
end
