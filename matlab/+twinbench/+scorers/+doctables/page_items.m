classdef page_items
    %PAGE_ITEMS What one page holds, from any of the values that can stand for it.
    %   Its items are a cell column. Each is a table's twinbench.formats.raw_cells, or has a text
    %   to search and is_one_table (as in OmniDocBench's JSON, which its tool does not search).
    %   PLACE opens the message if the page cannot be read.

    methods (Static)

        function items = of_value(tree, node, place)
            %OF_VALUE Read a page from a node of a JsonTree.
            if tree.member(node, 'tables') > 0
                items = twinbench.scorers.doctables.page_items.of_docling(tree, node, place);
                return
            end
            html = tree.member(node, 'html');
            if any(tree.kinds(html) == '"z')
                node = html;
            end
            nodes = node(tree.kinds(node) ~= 'z');
            if tree.kinds(node) == '['
                nodes = tree.children(node);
            end
            [items, kinds] = deal(tree.texts(nodes), tree.kinds(nodes));
            for k = 1:numel(nodes)
                if kinds(k) == '"'
                    items{k} = twinbench.scorers.doctables.page_items.of_text(items{k}, place);
                else
                    items{k} = row_list(tree, nodes(k), place);
                end
            end
        end

        function items = of_docling(tree, node, place)
            %OF_DOCLING Read the tables of a docling document.
            tables = tree.member(node, 'tables');
            lists = tree.member(tree.member(tree.children(tables), 'data'), 'table_cells');
            [cells, table] = tree.children(lists);
            texts = tree.member(cells, 'text');
            offset = @(name) tree.numbers(tree.member(cells, [name, '_offset_idx']));
            ranges = [offset('start_row'), offset('start_col'), offset('end_row'), offset('end_col')];
            is_index = abs(ranges) <= twinbench.core.catalog.limit('index') & ranges == floor(ranges);
            if any(tree.kinds([tables; lists]) ~= '[') || any(tree.kinds(texts) ~= '"') || ~all(is_index(:))
                refuse(place, ...
                       ['a docling document needs the list tables. In each, data.table_cells needs ', ...
                        'text and the four offsets as whole numbers.']);
            end
            items = twinbench.scorers.doctables.page_items.of_tables(table, ranges, tree.texts(texts), ...
                                                                     numel(lists));
        end

        function items = of_tables(table, ranges, texts, total)
            %OF_TABLES Deal cells, in order, to TOTAL tables. RANGES has their starts and then their stops.
            counts = twinbench.core.groups.sum_by(table, 1, total);
            first = twinbench.core.groups.starts_of(counts);
            items = cell(total, 1);
            for k = 1:total
                own = first(k):first(k) + counts(k) - 1;
                items{k} = twinbench.formats.raw_cells.of_ranges(ranges(own, 1:2), ranges(own, 3:4), ...
                                                                 texts(own));
            end
        end

        function items = of_layout(tree, node, place)
            %OF_LAYOUT Read the tables of one of OmniDocBench's pages, in reading order.
            list = tree.member(node, 'layout_dets');
            tables = tree.children(list);
            tables = tables(strcmp(tree.texts(tree.member(tables, 'category_type')), 'table'), 1);
            [html, order] = deal(tree.member(tables, 'html'), tree.member(tables, 'order'));
            numbers = tree.numbers(order);
            numbers(order == 0 | tree.kinds(order) == 'z') = 0;
            if tree.kinds(list) ~= '[' || any(tree.kinds(html) ~= '"') || ~all(isfinite(numbers))
                refuse(place, ...
                       ['layout_dets must be a list, in which each table has html, and a number or ', ...
                        'null as order.']);
            end
            [~, order] = sort(numbers);
            items = tree.texts(html(order));
            for k = 1:numel(items)
                items{k} = twinbench.scorers.doctables.page_items.of_text(items{k}, place);
                items{k}.is_one_table = true;
            end
        end

        function items = of_csv(text, place, run)
            %OF_CSV Read one table by RFC 4180.
            longest_field = 131072;  % as in Python's csv
            item = twinbench.scorers.doctables.page_items.of_text(text, place);
            text = [item.text, newline];
            [start, last] = regexp(text, '(?:"(?:[^"]++|"")*+"|[^",\n][^,\n]*+)?[,\n]', 'start', 'end');
            if sum(last - start + 1) < numel(text) || any(last - start > longest_field)
                refuse(place, 'a quoted field must end with its quote. Write CSV.');
            end
            is_border = false(size(text));
            is_border(last) = true;
            texts = twinbench.formats.stretches.split_at(text, is_border);
            ends_row = text(last)' == newline;
            opens_row = [true; ends_row(1:end - 1, 1)];
            is_field = ~(opens_row & ends_row & start' == last');
            [texts, row] = deal(texts([is_field; false], 1), cumsum(opens_row(is_field, 1)));
            is_quoted = strncmp(texts, '"', 1);
            texts(is_quoted) = regexprep(texts(is_quoted), {'^"(.*)"$', '""'}, {'$1', '"'});
            counts = twinbench.core.groups.sum_by(row, 1, max([row; 0]));
            has_other_separator = numel(counts) > 1 && counts(1) == 1 && any(texts{1} == ';' | texts{1} == 9);
            run.note('other-separator', has_other_separator, 'first', ...
                     twinbench.formats.files.file_name(place));
            items = {twinbench.formats.raw_cells.of_rows(ones(size(counts)), counts, texts)};
        end

        function item = of_text(text, place)
            %OF_TEXT A text to search, with no byte-order mark and with LF line ends.
            bytes = twinbench.formats.text.with_newlines(twinbench.core.interpreter.to_utf8(text));
            bytes = bytes(1 + 3 * isequal(bytes(1:min(3, end)), [239, 187, 191]):end);
            most = twinbench.core.catalog.limit('page_characters', 'doctables');
            if numel(bytes) > most
                ascii = char(min(bytes(bytes < 128 | bytes >= 192), 127));
                if numel(regexprep(ascii, 'base64,[A-Za-z0-9+/=]++', '')) > most
                    error('twinbench:limit:page', ...
                          ['%s: the text is past the limit page_characters, which is %d. Look for ', ...
                           'output that repeats itself, or give the document page by page.'], place, most);
                end
            end
            item = struct('text', twinbench.core.interpreter.from_utf8(bytes), 'is_one_table', false);
        end

    end
end

function cells = row_list(tree, node, place)
    lists = tree.children(node);
    values = tree.children(lists);
    kinds = tree.kinds(values);
    if any(tree.kinds([node; lists]) ~= '[') || ~all(kinds == '"' | kinds == 'n' | kinds == 'z')
        refuse(place, ['give a text, a docling document, or a list of texts and tables. A table in that ', ...
                       'list is a list of rows, and a row is a list of texts, numbers and nulls.']);
    end
    [texts, numbers] = deal(tree.texts(values), tree.numbers(values));
    is_number = ~isnan(numbers);
    if any(is_number)
        written = lower(sprintf('%.15g ', numbers(is_number) + 0));
        texts(is_number) = twinbench.formats.stretches.split_at(written(1:end - 1), ...
                                                                written(1:end - 1) == ' ');
    end
    cells = twinbench.formats.raw_cells.of_rows(ones(size(lists)), tree.counts(lists), texts);
end

function refuse(place, wanted)
    error('twinbench:doctables:page', '%s: %s', place, wanted);
end
