classdef Markup
    %MARKUP Many HTML texts, however sloppy, as one stream of tokens and columns of elements.
    %   The texts lie end to end, with every element closed. Elements are in document order. A token
    %   is a code point, or FIRST_TAG + 2 * name for a start tag and one more for its end.

    properties (Constant)
        first_tag = 1114112
    end

    properties (SetAccess = private)
        tokens
        names  % sorted
        document
        name
        open  % the places of its two tags among the tokens
        close
        tag  % its start tag among those of the scan
        spans  % rowspan and colspan; NaN if not an integer
        is_left_open  % only the end of the text closes it
        follows_body  % the last tag of body or html before it is an end tag
        row_tags  % counts the tags of rows and row groups up to its own, stray end tags too
        has_other_entity  % for each document, as is the next
        is_page  % it starts with <html or <!doctype, or with a tag of a page's head
    end

    methods

        function self = Markup(columns, characters)
            %MARKUP Made by twinbench.formats.html.nest.
            %   COLUMNS has the properties but tokens, and CHARACTERS fill the places between the tags.
            for field = fieldnames(columns)'
                self.(field{1}) = columns.(field{1});
            end
            stream = zeros(numel(characters) + 2 * numel(self.name), 1, 'int32');
            stream(self.open) = self.first_tag + 2 * self.name;
            stream(self.close) = self.first_tag + 2 * self.name + 1;
            stream(stream == 0) = characters;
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

        function elements = outermost(self, marked)
            %OUTERMOST The marked elements that lie inside no other marked one.
            elements = twinbench.core.groups.where(marked);
            ends = self.close(elements, 1);
            elements = elements(ends == cummax(ends, 1), 1);
        end

        function found = first(self, marked, documents)
            %FIRST The first marked element of each of the DOCUMENTS, or 0.
            found = zeros(size(self.is_page));
            elements = flipud(twinbench.core.groups.where(marked));
            found(self.document(elements)) = elements;
            found = reshape(found(documents), size(documents));
        end

        function counts = sizes(self, roots)
            %SIZES Count each root with the elements inside it; 0 has none.
            counts = zeros(size(roots));
            found = reshape(roots(roots > 0), [], 1);
            last = twinbench.core.groups.count_up_to(self.open, self.close(found));
            counts(roots > 0) = last - found + 1;
        end

        function found = holds(self, roots, marked)
            %HOLDS Mark the roots that are marked, or have a marked element inside them.
            before = [0; cumsum(marked)];
            first = max(roots, 1);
            found = reshape(before(first + self.sizes(roots)) > before(first), size(roots));
        end

        function self = keeping(self, kept)
            %KEEPING The markup with only the KEPT tokens, which must include every tag.
            place = cumsum(kept);
            self.tokens = self.tokens(kept, 1);
            self.open = place(self.open, 1);
            self.close = place(self.close, 1);
        end

        function self = without(self, marked)
            %WITHOUT The markup in which the marked elements have lost their tags, but no content.
            kept = true(size(self.tokens));
            kept([self.open(marked); self.close(marked)]) = false;
            for field = {'document', 'name', 'open', 'close', 'tag', 'spans', 'is_left_open', ...
                         'follows_body', 'row_tags'}
                self.(field{1}) = self.(field{1})(~marked, :);
            end
            self = self.keeping(kept);
        end

    end
end
