classdef Markup
    %MARKUP Many HTML texts, however sloppy, as one stream of tokens and columns of elements.
    %   The texts lie end to end, with every element closed. Elements are in document order. A token
    %   is a code point, or FIRST_TAG + 2 * name for a start tag and one more for its end.

    properties (Constant)
        first_tag = 1114112
    end

    properties (SetAccess = private)
        tokens
        names
        document
        name
        open  % the places of its two tags among the tokens
        close
        spans  % rowspan and colspan; NaN if not an integer
        has_other_entity  % for each document
    end

    methods

        function self = Markup(texts)
            [characters, tags, self.names, self.has_other_entity] = ...
                twinbench.formats.html.scan(texts);
            ends = twinbench.formats.html.find_ends(tags, self.names);
            elements = twinbench.core.groups.take(tags, ~tags.is_end);
            count = numel(ends);
            % Elements that end at one byte close from the inside out, before any tag there.
            [byte, order] = sort([flipud(ends); elements.byte]);
            place = zeros(2 * count, 1);
            earlier = twinbench.core.groups.count_up_to(characters.byte, byte - 1);
            place(order) = earlier + (1:2 * count)';
            self.document = elements.document;
            self.name = elements.name;
            self.spans = elements.spans;
            self.open = place(count + 1:end, 1);
            self.close = flipud(place(1:count, 1));
            stream = zeros(numel(characters.code) + 2 * count, 1, 'int32');
            stream(self.open) = self.first_tag + 2 * self.name;
            stream(self.close) = self.first_tag + 2 * self.name + 1;
            stream(stream == 0) = characters.code;
            self.tokens = stream;
        end

        function marked = named(self, varargin)
            %NAMED Mark the elements that have one of these names.
            wanted = reshape(ismember(self.names, varargin), [], 1);
            marked = wanted(self.name, 1);
        end

        function marked = enclosed(self, outer)
            %ENCLOSED Mark the elements that lie inside any of the marked ones.
            closed = twinbench.core.groups.count_up_to(sort(self.close(outer)), self.open);
            marked = cumsum(outer) - outer > closed;
        end

        function found = first(self, marked)
            %FIRST Each document's first marked element, or 0.
            found = zeros(size(self.has_other_entity));
            elements = flipud(twinbench.core.groups.where(marked));
            found(self.document(elements)) = elements;
        end

        function counts = sizes(self, roots)
            %SIZES Count each root with the elements inside it; 0 has none.
            counts = zeros(size(roots));
            found = reshape(roots(roots > 0), [], 1);
            last = twinbench.core.groups.count_up_to(self.open, self.close(found));
            counts(roots > 0) = last - found + 1;
        end

        function found = holds(self, roots, marked)
            %HOLDS Mark the roots that have a marked element.
            before = [0; cumsum(marked)];
            first = max(roots, 1);
            found = reshape(before(first + self.sizes(roots)) > before(first), size(roots));
        end

    end
end
