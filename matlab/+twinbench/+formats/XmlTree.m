classdef XmlTree
    %XMLTREE The elements of one or many XML files, as columns.
    %   TREE = XmlTree(SOURCES, DOCUMENTS) joins a cell of what xml.parse_xml gave,
    %   with a name for each. A document that is [] has no elements. Give it all the files at once:
    %   each look-up then serves them all.
    %
    %   An element is its number in document order, counted through all the files. Methods take
    %   and return columns. Names have no namespace prefix, entities and CDATA are resolved, and
    %   comments and processing instructions are gone.
    %
    %       tables = tree.descendants(tree.roots(), 'table');
    %       [cells, table_of] = tree.descendants(tables, 'cell');
    %       [start_row, present] = tree.numbers(cells, 'start-row');
    %       words = tree.texts(cells);
    %       file_of = tree.document(cells);

    properties (SetAccess = private)
        sources   % The name of each file.
        document  % The file of each element.
        parent    % The parent of each element, or 0 for a root.
        last      % Elements k + 1 to last(k) lie below element k.
        line      % The line of each element's opening tag.
    end

    properties (Access = private)
        key
        text
        text_first
        text_length
        attribute_element
        attribute_key
        attribute_first
        attribute_length
        values
    end

    methods

        function self = XmlTree(sources, documents)
            self.sources = sources(:);
            sound = twinbench.core.groups.where(~cellfun('isempty', documents(:)));
            parts = documents(sound);
            joined = @(name) joined_column(parts, name);
            [self.key, sizes] = joined('key');
            part = twinbench.core.groups.expand(sizes, sizes);
            before = cumsum(sizes) - sizes;
            self.document = sound(part, 1);
            self.parent = joined('parent');
            self.parent = self.parent + before(part, 1) .* (self.parent > 0);
            self.last = joined('last') + before(part, 1);
            self.line = joined('line');

            [self.text, sizes] = joined('text');
            text_starts = twinbench.core.groups.starts_of(sizes);
            self.text_first = joined('text_before') + text_starts(part, 1);
            self.text_length = joined('text_length');

            [self.attribute_key, sizes] = joined('attribute_key');
            part = twinbench.core.groups.expand(sizes, sizes);
            self.attribute_element = joined('attribute_element') + before(part, 1);
            self.attribute_length = joined('attribute_length');
            self.attribute_first = twinbench.core.groups.starts_of(self.attribute_length);
            self.values = joined('values');
        end

        function elements = roots(self)
            %ROOTS The root element of each document.
            elements = twinbench.core.groups.where(self.parent == 0);
        end

        function elements = named(self, name)
            %NAMED All the elements of this name, roots included.
            elements = twinbench.core.groups.where(self.key == key_of(name));
        end

        function [found, owner] = descendants(self, elements, name)
            %DESCENDANTS The elements of this name at any depth below ELEMENTS.
            %   FOUND(k) lies below ELEMENTS(OWNER(k)). They come by owner, then in document order.
            [candidates, before, counts] = self.below(elements, name);
            [owner, place] = twinbench.core.groups.expand(before + 1, counts);
            found = candidates(place, 1);
        end

        function found = first_descendant(self, elements, name)
            %FIRST_DESCENDANT The first element of this name below each of ELEMENTS, or 0.
            [candidates, before, counts] = self.below(elements, name);
            found = zeros(numel(elements), 1);
            found(counts > 0) = candidates(before(counts > 0) + 1);
        end

        function [found, owner] = children(self, elements, name)
            %CHILDREN As DESCENDANTS, but only those directly below ELEMENTS.
            [found, owner] = self.descendants(elements, name);
            direct = self.parent(found, 1) == reshape(elements(owner), [], 1);
            found = found(direct, 1);
            owner = owner(direct, 1);
        end

        function [bytes, lengths] = text_bytes(self, elements)
            %TEXT_BYTES All the character data below each element: UTF-8 end to end in a column.
            lengths = self.text_length(elements(:), 1);
            [~, places] = twinbench.core.groups.expand(self.text_first(elements(:), 1), lengths);
            bytes = uint8(self.text(places, 1));
        end

        function words = texts(self, elements)
            %TEXTS As TEXT_BYTES, but a cell of char.
            [bytes, lengths] = self.text_bytes(elements);
            words = as_words(bytes, lengths);
        end

        function [bytes, lengths, present] = attribute_bytes(self, elements, name)
            %ATTRIBUTE_BYTES An attribute of each element: UTF-8 end to end in a column.
            candidates = find(self.attribute_key == key_of(name));
            attribute_of = zeros(numel(self.key), 1);
            attribute_of(self.attribute_element(candidates)) = candidates;
            found = attribute_of(elements(:), 1);
            present = found > 0;
            lengths = zeros(numel(elements), 1);
            lengths(present) = self.attribute_length(found(present));
            [~, places] = twinbench.core.groups.expand(self.attribute_first(found(present)), ...
                                                       lengths(present));
            bytes = uint8(self.values(places, 1));
        end

        function marked = has_any(self, elements, names)
            %HAS_ANY Mark the ELEMENTS that have any of the attributes whose NAMES are parted by blanks.
            gaps = [0; find(names(:) == ' '); numel(names) + 1];
            keys = twinbench.formats.xml_markup.name_keys(uint8(names), gaps(1:end - 1) + 1, gaps(2:end) - 1);
            has = false(numel(self.key), 1);
            has(self.attribute_element(ismember(self.attribute_key, keys))) = true;
            marked = has(elements(:), 1);
        end

        function [words, present] = attribute(self, elements, name)
            %ATTRIBUTE As ATTRIBUTE_BYTES, but a cell of char, empty where it is absent.
            [bytes, lengths, present] = self.attribute_bytes(elements, name);
            words = as_words(bytes, lengths);
        end

        function [found, present] = numbers(self, elements, name)
            %NUMBERS An attribute of each element; NaN where absent or not one finite decimal.
            [bytes, lengths, present] = self.attribute_bytes(elements, name);
            found = nan(numel(elements), 1);
            found(lengths > 0) = twinbench.formats.xml.to_numbers(bytes, lengths(lengths > 0));
        end

        function place = where(self, element)
            %WHERE 'file, line N' for one element, to open an error message.
            place = sprintf('%s, line %d', self.sources{self.document(element)}, ...
                            self.line(element));
        end

    end

    methods (Access = private)

        function [candidates, before, counts] = below(self, elements, name)
            matches = self.key == key_of(name);
            candidates = twinbench.core.groups.where(matches);
            so_far = cumsum(matches);
            before = so_far(elements(:), 1);
            counts = so_far(self.last(elements(:), 1), 1) - before;
        end

    end
end

function key = key_of(name)
    bytes = twinbench.core.interpreter.to_utf8(name);
    key = twinbench.formats.xml_markup.name_keys(bytes, 1, numel(bytes));
end

function [column, sizes] = joined_column(parts, name)
    pieces = cellfun(@(part) part.(name), parts, 'UniformOutput', false);
    column = reshape(vertcat(pieces{:}), [], 1);
    sizes = reshape(cellfun('prodofsize', pieces), [], 1);
end

function words = as_words(bytes, lengths)
    words = cell(0, 1);
    if isempty(lengths)
        return
    end
    words = mat2cell(reshape(char(bytes), 1, []), 1, lengths)';
    words(lengths == 0) = {''};
    if ~twinbench.core.interpreter.is_octave() && any(bytes > 127)
        words = cellfun(@(word) twinbench.core.interpreter.from_utf8(uint8(word)), words, ...
                        'UniformOutput', false);
    end
end
