classdef ScannedTree
    %SCANNEDTREE The columns of the native scan, with the methods of JsonTree that a RecordList needs.
    %   A column has all the values that lie at one path, as columns.hpp describes. A node is a value's
    %   place when the columns lie end to end, so the root is node 1; 0 stands for one that is absent.
    %
    %   See also twinbench.formats.json_columns.

    properties (Access = private)
        kind
        value
        strings  % A JsonTree of one list, with the distinct texts.

        % For each column.
        first
        last
        parent
        is_field
        has_members  % of its parent's lists. One that is neither has the keys of numbered lists.
        key
    end

    methods

        function self = ScannedTree(layout, kinds, values, strings)
            self.kind = char(kinds);
            self.value = values;
            self.strings = strings;
            self.last = cumsum(layout(:, 3));
            self.first = self.last - layout(:, 3) + 1;
            self.parent = layout(:, 1) + 1;
            self.is_field = layout(:, 2) >= 0;
            self.has_members = layout(:, 2) == -1;
            self.key = strings.texts((layout(:, 2) + 2) .* self.is_field);
        end

        function kind = kinds(self, nodes)
            %KINDS A char for each node: { [ " or n (number), t, f, z (null); a blank if absent.
            kind = self.kind(max(nodes(:), 1), 1);
            kind(nodes == 0) = ' ';
        end

        function count = counts(self, nodes)
            %COUNTS How many values each list holds; 0 for all else.
            count = self.values_of(nodes, '[', 0);
        end

        function values = numbers(self, nodes)
            %NUMBERS The value of each node; NaN for one that is not a number.
            values = self.values_of(nodes, 'n', NaN);
        end

        function values = texts(self, nodes)
            %TEXTS The text of each node as a cell column; '' for one that is not a string.
            [distinct, ~, place] = unique(self.values_of(nodes, '"', -2) + 2);
            values = self.strings.texts(distinct);
            values = values(place(:), 1);
        end

        function [found, owner] = children(self, nodes)
            %CHILDREN The values inside the lists NODES in order, and the place in NODES of each one's owner.
            starts = zeros(numel(nodes), 1);
            for column = reshape(find(self.has_members & self.parent > 0), 1, [])
                [here, row] = self.rows_in(self.parent(column), nodes);
                if any(here)
                    all_lists = self.first(self.parent(column)):self.last(self.parent(column));
                    all_starts = twinbench.core.groups.starts_of(self.counts(all_lists));
                    starts(here) = self.first(column) - 1 + all_starts(row);
                end
            end
            [owner, found] = twinbench.core.groups.expand(starts, self.counts(nodes));
        end

        function [keys, found] = numbered(self, node)
            %NUMBERED The keys and the values of a numbered list that is alone at its path; else none.
            [keys, found] = deal(zeros(0, 1));
            column = find(self.first == node & self.last == node);
            if self.kinds(node) == '#' && ~isempty(column)
                numbers = self.parent == column & ~self.has_members;
                members = self.parent == column & self.has_members;
                keys = self.value(self.first(numbers):self.last(numbers), 1);
                found = (self.first(members):self.last(members))';
            end
        end

        function found = member(self, objects, key)
            %MEMBER The value with this KEY in each object, or 0.
            found = zeros(numel(objects), 1);
            for column = reshape(find(self.is_field & strcmp(self.key, key)), 1, [])
                [here, row] = self.rows_in(self.parent(column), objects);
                found(here) = self.first(column) - 1 + row;
            end
            found(self.kinds(found) == ' ') = 0;
        end

    end

    methods (Access = private)

        function values = values_of(self, nodes, kind, other)
            values = self.value(max(nodes(:), 1), 1);
            values(self.kinds(nodes) ~= kind) = other;
        end

        function [here, row] = rows_in(self, column, nodes)
            here = nodes(:) >= self.first(column) & nodes(:) <= self.last(column);
            row = reshape(nodes(here), [], 1) - self.first(column) + 1;
        end

    end
end
