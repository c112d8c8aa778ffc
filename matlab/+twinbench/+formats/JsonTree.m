classdef JsonTree
    %JSONTREE A JSON file as columns, with its true keys and correctly rounded numbers.
    %   TREE = JSONTREE(PATH, RUN) also reads NaN and Infinity, and notes trailing commas and
    %   numbers such as 1. in RUN, if given. JSONTREE(PATH, RUN, BYTES) parses BYTES instead.
    %   JSONTREE(PATH, RUN, BYTES, REWORD) passes the message for invalid JSON through a function.
    %
    %   Each value is a node, numbered in file order; the root is node 1. Methods take and return
    %   columns of nodes, where 0 stands for a value that is absent:
    %
    %       images = tree.children(tree.member(1, 'images'));
    %       ids = tree.numbers(tree.member(images, 'id'));
    %       [boxes, sound] = tree.matrices(tree.member(images, 'bbox'), 4);

    properties (Access = private)
        bytes
        nodes
    end

    methods

        function self = JsonTree(path, run, bytes, reword)
            if nargin < 2
                run = [];
            end
            if nargin < 3
                bytes = twinbench.formats.text.read_bytes(path, run);
            end
            self.bytes = bytes;
            try
                [self.nodes, mended] = twinbench.formats.json.parse_json(bytes, path);
            catch failure
                if nargin < 4 || ~strcmp(failure.identifier, 'twinbench:file:json')
                    rethrow(failure);
                end
                error(failure.identifier, '%s', reword(failure.message));
            end
            if ~isempty(run)
                run.note('lenient-json', mended, 'file', twinbench.formats.files.file_name(path));
            end
        end

        function kind = kinds(self, nodes)
            %KINDS A char for each node: { [ " or n (number), t, f, z (null); a blank if absent.
            kind = pick(self.nodes.kind, nodes, ' ');
        end

        function count = counts(self, nodes)
            %COUNTS How many values each list or object holds.
            count = pick(self.nodes.child_count, nodes, 0);
        end

        function values = numbers(self, nodes)
            %NUMBERS The value of each node; NaN for one that is not a number.
            values = pick(self.nodes.number, nodes, NaN);
        end

        function [found, owner] = children(self, nodes)
            %CHILDREN The values inside NODES in order, and the place in NODES of each one's owner.
            [owner, place] = twinbench.core.groups.expand(pick(self.nodes.child_start, nodes, 0), ...
                                                          self.counts(nodes));
            found = double(self.nodes.by_parent(place, 1));
        end

        function [found, owner, keys] = members(self, objects)
            %MEMBERS CHILDREN with their keys. Of equal keys the last value is kept, in the
            %   first one's place, as in a Python dict.
            [found, owner] = self.children(objects(:) .* (self.kinds(objects) == '{'));
            keys = self.keys(found);
            [~, ~, key_id] = unique(keys);
            identity = owner * (numel(keys) + 1) + key_id(:);
            [~, place] = twinbench.core.groups.unique_stable(identity);
            last = zeros(max([place; 0]), 1);
            last(place) = 1:numel(place);
            found = found(last, 1);
            owner = owner(last, 1);
            keys = keys(last, 1);
        end

        function found = member(self, objects, key)
            %MEMBER The last value with this KEY in each object, or 0.
            [inside, owner] = self.children(objects(:) .* (self.kinds(objects) == '{'));
            strings = double(self.nodes.key(inside, 1));
            starts = self.nodes.string_start(strings);
            matches = twinbench.formats.text.spans_equal(self.bytes, starts, ...
                                                         self.nodes.string_count(strings), key);
            escaped = self.nodes.string_escaped(strings);
            matches(escaped) = strcmp(self.decoded(strings(escaped)), key);
            found = zeros(numel(objects), 1);
            found(owner(matches)) = inside(matches);
        end

        function texts = keys(self, nodes)
            %KEYS The key of each node as a cell column; '' for one that is not in an object.
            texts = self.decoded(pick(self.nodes.key, nodes, 0));
        end

        function values = texts(self, nodes)
            %TEXTS The text of each node as a cell column; '' for one that is not a string.
            values = self.decoded(pick(self.nodes.text, nodes, 0));
        end

        function [values, sound] = matrices(self, nodes, shape)
            %MATRICES Nested lists of numbers of a given SHAPE, such as 4 or [3 4].
            %   VALUES has a row for each node, with its numbers in file order. Where a node has
            %   another shape or holds anything else, SOUND is false and the row is NaN.
            sound = true(numel(nodes), 1);
            nodes = nodes(:);
            for extent = shape
                % NODES has a row for each matrix that is sound so far, with its lists in order.
                fits = self.kinds(nodes) == '[' & self.counts(nodes) == extent;
                fits = all(reshape(fits, size(nodes)), 2);
                sound(sound) = fits;
                nodes = nodes(fits, :);
                [count, width] = size(nodes);
                starts = reshape(pick(self.nodes.child_start, nodes, 0), count, 1, width);
                places = starts + (0:extent - 1);
                nodes = reshape(double(self.nodes.by_parent(places)), count, extent * width);
            end
            fits = all(reshape(self.kinds(nodes) == 'n', size(nodes)), 2);
            sound(sound) = fits;
            found = reshape(self.numbers(nodes), size(nodes));
            values = NaN(numel(sound), prod(shape));
            values(sound, :) = found(fits, :);
        end

        function number = line_of(self, node)
            %LINE_OF The line on which one node starts.
            number = 1 + nnz(self.bytes(1:double(self.nodes.offset(node))) == uint8(10));
        end

    end

    methods (Access = private)

        function texts = decoded(self, strings)
            texts = twinbench.formats.text.span_texts(self.bytes, ...
                                                      pick(self.nodes.string_start, strings, 1), ...
                                                      pick(self.nodes.string_count, strings, 0));
            escaped = pick(self.nodes.string_escaped, strings, false);
            if any(escaped)
                texts(escaped) = unescaped(texts(escaped));
            end
        end

    end
end

function texts = unescaped(texts)
    % JSONDECODE stops at half a surrogate pair, and Octave's ends a text at \u0000.
    list = strjoin(texts(:)', '","');
    has_null = false;
    if any(strfind(list, '\u0000')) || any(strfind(list, '\ud')) || any(strfind(list, '\uD'))
        [high, low] = deal('\\u[dD][89abAB]..', '\\u[dD][c-fC-F]..');
        list = regexprep(list, '\\\\', '\\u005c');
        list = regexprep(list, [high, '(?!', low, ')|(?<!', high, ')', low], '\\ufffd');
        has_null = any(strfind(list, '\u0000'));
    end
    if has_null
        parts = strrep(strrep(strrep(list, '\"', '\u0022'), '","', '"]},{"p":["'), '\u0000', '","');
        decoded = jsondecode(['[{"p":["', parts, '"]}]']);
        texts = arrayfun(@(text) strjoin(text.p', char(0)), decoded, 'UniformOutput', false);
    else
        texts = jsondecode(['["', list, '"]']);
    end
end

function values = pick(column, nodes, absent)
    % The values take the type of ABSENT, so the columns' narrow integers come out as doubles.
    present = nodes(:) > 0;
    if all(present)
        values = cast(column(nodes(:), 1), class(absent));
    else
        values = repmat(absent, numel(nodes), 1);
        values(present) = cast(column(nodes(present)), class(absent));
    end
end
