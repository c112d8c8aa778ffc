classdef markup
    %MARKUP Find the markup in many texts, however sloppy, and nest tags into elements.
    %   What a tag means is the caller's to say. CHOICE is what CHOOSE gave for the kernel markup.

    methods (Static)

        function pieces = split(bytes, counts, text_only, choice)
            %SPLIT Find the tags, comments, declarations and entities of texts that lie end to end.
            %   BYTES is a column of codes from 1 to 127, with COUNTS of them in each text. A start tag with
            %   one of the lower-case names TEXT_ONLY is one piece with all that follows, up to its end tag.
            %
            %   PIECES.distinct is a cell column of the different pieces. Each piece has its document, its
            %   start in that text, and its kind (its place in distinct).

            if ~isempty(choice.mex)
                [document, start, kind, first, lengths] = ...
                    choice.mex('split', int32(bytes), int64(counts), strjoin(text_only, ' '));
                [~, index] = twinbench.core.groups.expand(first + 1, lengths);
                pieces = struct('document', document + 1, 'start', start + 1, 'kind', kind + 1);
                pieces.distinct = mat2cell(char(bytes(index, 1)'), 1, lengths')';
                return
            end
            texts = mat2cell(char(bytes'), 1, counts)';
            [starts, matches] = regexp(texts, piece_pattern(text_only), 'start', 'match');
            pieces.document = twinbench.core.groups.expand([], cellfun('length', starts));
            pieces.start = reshape([zeros(1, 0), starts{:}], [], 1);
            [pieces.distinct, pieces.kind] = distinct_of([cell(1, 0), matches{:}]');
        end

        function [opens, closes, closer] = nest(tags, group, ends, document_end, choice)
            %NEST Make an element of each start tag, going through a document with a stack of the open ones.
            %   TAGS has the columns document, place (how many characters come before it), name, is_end and
            %   is_empty. DOCUMENT_END counts the characters up to the end of each document.
            %   - A start tag named a ends the innermost element b for as long as ENDS(GROUP(a), GROUP(b)),
            %     and then opens its own. An empty element ends at once.
            %   - An end tag ends the nearest open element of its name, and all that are open inside that.
            %     If there is none, it is ignored.
            %
            %   OPENS and CLOSES are places in a stream of the characters and two tokens for each element.
            %   CLOSER is the tag that ends an element, or 0 if the end of its document does.

            if ~isempty(choice.mex)
                [opens, closes, closer] = ...
                    choice.mex('nest', int64(tags.document - 1), int64(tags.place), int64(tags.name - 1), ...
                               tags.is_end, tags.is_empty, int64(group - 1), ends', int64(document_end));
                [opens, closes, closer] = deal(opens + 1, closes + 1, closer + 1);
                return
            end
            start = twinbench.core.groups.where(~tags.is_end);
            [document, count] = deal(tags.document(start, 1), numel(start));
            closer = closers(tags, group, ends);
            closer = closer(start, 1);
            is_closed = closer > 0;

            % To put the elements' starts and ends in order, tag k has 4 times:
            %   4k      if it is a document's first tag, what the document before left open ends
            %   4k + 1  the elements that it closes end
            %   4k + 2  its own element starts
            %   4k + 3  that element ends, if it is empty
            after_last = 1 + cumsum(twinbench.core.groups.sum_by(tags.document, 1, numel(document_end)));
            end_time = 4 * closer + 1 + 2 * (closer == start);
            end_time(~is_closed) = 4 * after_last(document(~is_closed));
            % The ends are reversed, so that those of one time come from the inside out.
            [~, order] = sort([flipud(end_time); 4 * start + 2]);
            place = zeros(2 * count, 1);
            place(order) = 1:2 * count;
            characters_before = document_end(document, 1);
            characters_before(is_closed) = tags.place(closer(is_closed));
            opens = place(count + 1:end, 1) + tags.place(start, 1);
            closes = flipud(place(1:count, 1)) + characters_before;
        end

        function [name_end, inside_tag, comment] = patterns()
            %PATTERNS The parts of the grammar as regular expressions. A comment's has no < at its start.
            name_end = '(?![\w:.-])';
            inside_tag = '(?:[^>=]++|=\s*+(?:"[^"]*+"|''[^'']*+'')?+)*+';
            comment = '!--.*?(?:-->|(?![\s\S]))';
        end

    end
end

function pattern = piece_pattern(text_only)
    [name_end, inside_tag, comment] = twinbench.kernels.markup.patterns();
    with_text = ['(?i:NAME)', name_end, inside_tag, '(?<!/)>.*?(?=</(?i:NAME)', name_end, '|(?![\s\S]))'];
    with_text = strjoin(strrep(with_text, 'NAME', text_only), '|');
    % A look at the first two letters spares most tags the longer search.
    letters = char(text_only);
    may_have_text = sprintf('(?=(?i:[%s][%s]))', letters(:, 1), letters(:, 2));
    pattern = ['<(?:', may_have_text, '(?:', with_text, ')|/?[A-Za-z]', inside_tag, '>?|', comment, ...
               '|[!?][^>]*+>?)|&#?\w++;'];
end

function [distinct, kind] = distinct_of(pieces)
    % Sorting texts is slow, so the commonest tags are picked out first.
    distinct = cell(0, 1);
    kind = zeros(size(pieces));
    for tag = {'<td>', '</td>', '<tr>', '</tr>'}
        is_same = strcmp(pieces, tag{1});
        if any(is_same)
            distinct = [distinct; tag]; %#ok<AGROW>
            kind(is_same) = numel(distinct);
        end
    end
    [others, ~, place] = unique(pieces(kind == 0));
    kind(kind == 0) = numel(distinct) + place;
    distinct = [distinct; others(:)];
end

function closer = closers(tags, group, ends)
    % The tag that ends each start tag's element, or 0.
    %
    % Only sloppy documents need the stack. In a tidy one, each end tag ends the innermost element and
    % no start tag ends any, so counting the tags gives the answer for all such documents at once.
    count = numel(tags.name);
    closer = zeros(count, 1);
    if count == 0
        return
    end
    tags.group = group(tags.name, 1);
    tags.index = (1:count)';
    closer(tags.is_empty) = tags.index(tags.is_empty);

    % Suppose that all are tidy. Then the innermost element at a tag is the last one that started
    % one level further out, which a search by depth and then by place finds.
    is_start = ~tags.is_end & ~tags.is_empty;
    step = is_start - tags.is_end;
    before = cumsum(step) - step;
    opens = twinbench.core.groups.opens_run(tags.document);
    depth = before - before(cummax(tags.index .* opens));
    key = depth * count + tags.index;
    starts = twinbench.core.groups.where(is_start);
    [inside_starts, order] = sort(key(starts) + count);
    inner = [1; starts(order)];
    inner = inner(1 + twinbench.core.groups.count_up_to(inside_starts, key));

    ends_another = tags.is_end & (depth <= 0 | tags.name(inner) ~= tags.name);
    start_ends_one = ~tags.is_end & depth > 0 & ends(tags.group + size(ends, 1) * (tags.group(inner) - 1));
    is_sloppy = ismember(tags.document, tags.document(ends_another | start_ends_one));
    is_tidy_end = tags.is_end & ~is_sloppy;
    closer(inner(is_tidy_end)) = tags.index(is_tidy_end);

    first = [find(opens); count + 1];
    for k = twinbench.core.groups.where(is_sloppy(opens))'
        own = first(k):first(k + 1) - 1;
        closer(own) = with_stack(twinbench.core.groups.take(tags, own), closer(own), ends, numel(group));
    end
end

function closer = with_stack(tags, closer, ends, name_count)
    [name, group, index] = deal(tags.name, tags.group, tags.index);
    [is_end, is_empty] = deal(tags.is_end, tags.is_empty);
    stack = zeros(size(name));
    open_count = zeros(name_count, 1);
    depth = 0;
    for k = 1:numel(name)
        kept = depth;
        if ~is_end(k)
            while kept > 0 && ends(group(k), group(stack(kept)))
                kept = kept - 1;
            end
        elseif open_count(name(k)) > 0
            while name(stack(kept)) ~= name(k)
                kept = kept - 1;
            end
            kept = kept - 1;
        end
        for level = kept + 1:depth
            inner = stack(level);
            closer(inner) = index(k);
            open_count(name(inner)) = open_count(name(inner)) - 1;
        end
        depth = kept;
        if ~is_end(k) && ~is_empty(k)
            depth = depth + 1;
            stack(depth) = k;
            open_count(name(k)) = open_count(name(k)) + 1;
        end
    end
end
