classdef relations
    %RELATIONS Measure tables by their adjacency relations: each cell with its next neighbour.
    %   The naive twins are relations and overlap in tests/naive/icdar13.py.

    methods (Static)

        function measure = measure_relations(data, run)
            %MEASURE_RELATIONS Count each table's relations. See also twinbench.scorers.icdar13.layout.
            %   A cell whose text is left empty does not exist.
            [truth, pred] = deal(data.truth.layout, data.pred);
            documents = [data.truth.document(truth.file, 1); pred.file];
            texts = twinbench.scorers.icdar13.relations.normal_texts([truth.cell_text; pred.cell_text], ...
                                                                     run.options.ignore_chars);
            [words, ~, word] = unique(texts);
            % Predicted tables are numbered after the true ones.
            cells = struct('table', [truth.cell_table; pred.cell_table + numel(truth.file)], ...
                           'span', [truth.cell_span; pred.cell_span], 'word', word(:));
            no_text = false(size(documents));
            no_text(cells.table) = true;
            cells = twinbench.core.groups.take(cells, ~cellfun('isempty', texts));
            no_text(cells.table) = false;

            [direction, first, second, between, covered] = neighbours(cells);
            for finding = {'covered-cells', 'no-text'; cells.table(covered), find(no_text)}
                [code, tables] = finding{:};
                touched = documents(tables(tables > numel(truth.file)));
                run.note(code, numel(touched), @(k) data.truth.documents{touched(k)});
            end

            found.table = cells.table(first, 1);
            found.fields = [direction, cells.word(first, 1), cells.word(second, 1), between];
            found.document = documents(found.table, 1);
            % Two tables share a relation as often as both have it. So the k-th copy of a relation in a
            % table is an item of its own, and the overlap is the number of items in both.
            relation = numbered([found.document, found.fields]);
            found.item = numbered([relation, copy_numbers(numbered([found.table, relation]))]);

            measure.size = twinbench.core.groups.sum_by(found.table, 1, numel(documents));
            measure.is_scored = true(size(measure.size));
            measure.overlaps = @(left, right) overlaps(found, data, left, right);
            measure.differences = @(left, right) differences(found, words(:), data, left, right);
        end

        function texts = normal_texts(texts, ignore_chars)
            %NORMAL_TEXTS Cell texts as they are compared: without blanks, and in upper case.
            if isempty(texts)
                return
            end
            text = twinbench.scorers.icdar13.layout.without_blanks(texts);
            points = double(typecast(unicode2native(text, 'UTF-32LE'), 'uint32'));
            points = reshape(points, 1, []);
            other = ~ismember(points, double(['A':'Z', 'a':'z', '0':'9', '_', newline]));
            if ignore_chars == 1
                points(other) = double('_');
            elseif ignore_chars == 2
                points = points(~other);
            end
            points = twinbench.scorers.icdar13.relations.upper_case(points);
            text = native2unicode(typecast(uint32(points), 'uint8'), 'UTF-32LE');
            texts = twinbench.scorers.icdar13.relations.split_lines(reshape(text, 1, []));
        end

        function texts = split_lines(text)
            %SPLIT_LINES The lines of a char row that ends with a newline, as a cell column.
            ends = find(text == newline);
            counts = diff([0, ends]) - 1;
            texts = reshape(mat2cell(reshape(text(text ~= newline), 1, []), 1, counts), [], 1);
        end

        function points = upper_case(points)
            %UPPER_CASE Unicode's full upper-case mapping (version 14), on a row of code points.
            %   UPPER will not do: MATLAB's maps one character to one, and Octave's gives up on a whole
            %   string if its length would change.
            [from, to] = upper_case_mapping();
            [found, row] = ismember(points, from);
            mapped = [points; zeros(2, numel(points))];
            mapped(:, found) = to(row(found), :)';
            points = reshape(mapped([true(size(points)); mapped(2:3, :) > 0]), 1, []);
        end

    end
end

function [direction, first, second, between, covered] = neighbours(cells)
    % Along each row and down each column, two successive occupied positions of different cells give
    % a relation, with the number of empty positions between them. Two cells relate once in each
    % direction. Where cells overlap, the later one holds the position; the COVERED cells lose one.
    slots = twinbench.kit.spans.expand_spans(cells.table, cells.span);
    position = slots.row * numel(slots.cols.start) + slots.col;
    visible = flipud(twinbench.core.groups.is_first(flipud(position)));
    covered = unique(slots.cell(~visible));
    held = [slots.row(visible, 1), slots.col(visible, 1), slots.cell(visible, 1)];
    found = [along(1, held, slots.cols); along(2, held(:, [2, 1, 3]), slots.rows)];
    [direction, first, second, between] = deal(found(:, 1), found(:, 2), found(:, 3), found(:, 4));
end

function found = along(direction, held, bands)
    % HELD has rows of [line, place on the line, cell].
    held = sortrows(held, [1, 2]);
    step = twinbench.core.groups.where(diff(held(:, 1), 1, 1) == 0 & diff(held(:, 3), 1, 1) ~= 0);
    cell_pair = held(step, 3) * max([held(:, 3); 0]) + held(step + 1, 3);
    step = step(twinbench.core.groups.is_first(cell_pair), 1);
    between = bands.start(held(step + 1, 2), 1) - bands.stop(held(step, 2), 1);
    found = [repmat(direction, size(step)), held(step, 3), held(step + 1, 3), between];
end

function numbers = numbered(values)
    % Equal rows get the same number.
    [~, ~, numbers] = unique(values, 'rows');
    numbers = numbers(:);
end

function copies = copy_numbers(keys)
    % Number the occurrences of each key, from 1.
    [keys, order] = sort(keys);
    copies = zeros(numel(keys), 1);
    copies(order) = twinbench.core.groups.place_in_run(keys);
end

function overlap = overlaps(found, data, truth, pred)
    truth_count = numel(data.truth.layout.file);
    count = truth_count + numel(data.pred.file);
    of_truth = twinbench.core.groups.take(found, found.table <= truth_count);
    of_pred = twinbench.core.groups.take(found, found.table > truth_count);
    [left, right] = twinbench.kit.matching.pairs_within(of_truth.item, of_pred.item);
    shared = sparse(of_truth.table(left, 1), of_pred.table(right, 1), 1, count, count);
    overlap = reshape(full(shared(truth + (pred + truth_count - 1) * count)), [], 1);
end

function content = differences(found, words, data, truth, pred)
    % The tables of all pairs in one list, in which a true one has an odd place.
    tables = [truth, (pred + numel(data.truth.layout.file)) .* (pred > 0)]';
    [place, relation] = twinbench.kit.matching.pairs_within(tables(:), found.table);
    item_of_pair = numbered([ceil(place / 2), found.item(relation, 1)]);
    copies = twinbench.core.groups.sum_by(item_of_pair, 1, numel(item_of_pair));
    alone = copies(item_of_pair, 1) == 1;
    listed = twinbench.core.groups.take(found, relation(alone, 1));

    kinds = {'missed'; 'false'};
    directions = {'horizontal'; 'vertical'};
    numbers = [data.truth.layout.number; data.pred.number];
    content.document = data.truth.documents(listed.document, 1);
    content.kind = kinds(2 - mod(place(alone, 1), 2), 1);
    content.table = numbers(listed.table, 1);
    content.direction = directions(listed.fields(:, 1), 1);
    content.first = words(listed.fields(:, 2), 1);
    content.second = words(listed.fields(:, 3), 1);
    content.blanks = listed.fields(:, 4);
end

function [from, to] = upper_case_mapping()
    % Each row is the first letter of a run, its step, its last letter, and what to add to each.
    runs = [97 1 122 -32; 181 1 181 743; 224 1 246 -32; 248 1 254 -32; 255 1 255 121; ...
            257 2 303 -1; 305 1 305 -232; 307 2 311 -1; 314 2 328 -1; 331 2 375 -1; ...
            378 2 382 -1; 383 1 383 -300; 384 1 384 195; 387 2 389 -1; 392 1 392 -1; ...
            396 1 396 -1; 402 1 402 -1; 405 1 405 97; 409 1 409 -1; 410 1 410 163; ...
            414 1 414 130; 417 2 421 -1; 424 1 424 -1; 429 1 429 -1; 432 1 432 -1; 436 2 438 -1; ...
            441 1 441 -1; 445 1 445 -1; 447 1 447 56; 453 1 453 -1; 454 1 454 -2; 456 1 456 -1; ...
            457 1 457 -2; 459 1 459 -1; 460 1 460 -2; 462 2 476 -1; 477 1 477 -79; 479 2 495 -1; ...
            498 1 498 -1; 499 1 499 -2; 501 1 501 -1; 505 2 543 -1; 547 2 563 -1; 572 1 572 -1; ...
            575 1 576 10815; 578 1 578 -1; 583 2 591 -1; 592 1 592 10783; 593 1 593 10780; ...
            594 1 594 10782; 595 1 595 -210; 596 1 596 -206; 598 1 599 -205; 601 1 601 -202; ...
            603 1 603 -203; 604 1 604 42319; 608 1 608 -205; 609 1 609 42315; 611 1 611 -207; ...
            613 1 613 42280; 614 1 614 42308; 616 1 616 -209; 617 1 617 -211; 618 1 618 42308; ...
            619 1 619 10743; 620 1 620 42305; 623 1 623 -211; 625 1 625 10749; 626 1 626 -213; ...
            629 1 629 -214; 637 1 637 10727; 640 1 640 -218; 642 1 642 42307; 643 1 643 -218; ...
            647 1 647 42282; 648 1 648 -218; 649 1 649 -69; 650 1 651 -217; 652 1 652 -71; ...
            658 1 658 -219; 669 1 669 42261; 670 1 670 42258; 837 1 837 84; 881 2 883 -1; ...
            887 1 887 -1; 891 1 893 130; 940 1 940 -38; 941 1 943 -37; 945 1 961 -32; ...
            962 1 962 -31; 963 1 971 -32; 972 1 972 -64; 973 1 974 -63; 976 1 976 -62; ...
            977 1 977 -57; 981 1 981 -47; 982 1 982 -54; 983 1 983 -8; 985 2 1007 -1; ...
            1008 1 1008 -86; 1009 1 1009 -80; 1010 1 1010 7; 1011 1 1011 -116; 1013 1 1013 -96; ...
            1016 1 1016 -1; 1019 1 1019 -1; 1072 1 1103 -32; 1104 1 1119 -80; 1121 2 1153 -1; ...
            1163 2 1215 -1; 1218 2 1230 -1; 1231 1 1231 -15; 1233 2 1327 -1; 1377 1 1414 -48; ...
            4304 1 4346 3008; 4349 1 4351 3008; 5112 1 5117 -8; 7296 1 7296 -6254; ...
            7297 1 7297 -6253; 7298 1 7298 -6244; 7299 1 7300 -6242; 7301 1 7301 -6243; ...
            7302 1 7302 -6236; 7303 1 7303 -6181; 7304 1 7304 35266; 7545 1 7545 35332; ...
            7549 1 7549 3814; 7566 1 7566 35384; 7681 2 7829 -1; 7835 1 7835 -59; ...
            7841 2 7935 -1; 7936 1 7943 8; 7952 1 7957 8; 7968 1 7975 8; 7984 1 7991 8; ...
            8000 1 8005 8; 8017 2 8023 8; 8032 1 8039 8; 8048 1 8049 74; 8050 1 8053 86; ...
            8054 1 8055 100; 8056 1 8057 128; 8058 1 8059 112; 8060 1 8061 126; 8112 1 8113 8; ...
            8126 1 8126 -7205; 8144 1 8145 8; 8160 1 8161 8; 8165 1 8165 7; 8526 1 8526 -28; ...
            8560 1 8575 -16; 8580 1 8580 -1; 9424 1 9449 -26; 11312 1 11359 -48; ...
            11361 1 11361 -1; 11365 1 11365 -10795; 11366 1 11366 -10792; 11368 2 11372 -1; ...
            11379 1 11379 -1; 11382 1 11382 -1; 11393 2 11491 -1; 11500 2 11502 -1; ...
            11507 1 11507 -1; 11520 1 11557 -7264; 11559 1 11559 -7264; 11565 1 11565 -7264; ...
            42561 2 42605 -1; 42625 2 42651 -1; 42787 2 42799 -1; 42803 2 42863 -1; ...
            42874 2 42876 -1; 42879 2 42887 -1; 42892 1 42892 -1; 42897 2 42899 -1; ...
            42900 1 42900 48; 42903 2 42921 -1; 42933 2 42947 -1; 42952 2 42954 -1; ...
            42961 1 42961 -1; 42967 2 42969 -1; 42998 1 42998 -1; 43859 1 43859 -928; ...
            43888 1 43967 -38864; 65345 1 65370 -32; 66600 1 66639 -40; 66776 1 66811 -40; ...
            66967 1 66977 -39; 66979 1 66993 -39; 66995 1 67001 -39; 67003 1 67004 -39; ...
            68800 1 68850 -64; 71872 1 71903 -32; 93792 1 93823 -32; 125218 1 125251 -34];

    % Each row is a letter and the two or three that it becomes.
    long = [223 83 83 0; 329 700 78 0; 496 74 780 0; 912 921 776 769; 944 933 776 769; ...
            1415 1333 1362 0; 7830 72 817 0; 7831 84 776 0; 7832 87 778 0; 7833 89 778 0; ...
            7834 65 702 0; 8016 933 787 0; 8018 933 787 768; 8020 933 787 769; 8022 933 787 834; ...
            8064 7944 921 0; 8065 7945 921 0; 8066 7946 921 0; 8067 7947 921 0; 8068 7948 921 0; ...
            8069 7949 921 0; 8070 7950 921 0; 8071 7951 921 0; 8072 7944 921 0; 8073 7945 921 0; ...
            8074 7946 921 0; 8075 7947 921 0; 8076 7948 921 0; 8077 7949 921 0; 8078 7950 921 0; ...
            8079 7951 921 0; 8080 7976 921 0; 8081 7977 921 0; 8082 7978 921 0; 8083 7979 921 0; ...
            8084 7980 921 0; 8085 7981 921 0; 8086 7982 921 0; 8087 7983 921 0; 8088 7976 921 0; ...
            8089 7977 921 0; 8090 7978 921 0; 8091 7979 921 0; 8092 7980 921 0; 8093 7981 921 0; ...
            8094 7982 921 0; 8095 7983 921 0; 8096 8040 921 0; 8097 8041 921 0; 8098 8042 921 0; ...
            8099 8043 921 0; 8100 8044 921 0; 8101 8045 921 0; 8102 8046 921 0; 8103 8047 921 0; ...
            8104 8040 921 0; 8105 8041 921 0; 8106 8042 921 0; 8107 8043 921 0; 8108 8044 921 0; ...
            8109 8045 921 0; 8110 8046 921 0; 8111 8047 921 0; 8114 8122 921 0; 8115 913 921 0; ...
            8116 902 921 0; 8118 913 834 0; 8119 913 834 921; 8124 913 921 0; 8130 8138 921 0; ...
            8131 919 921 0; 8132 905 921 0; 8134 919 834 0; 8135 919 834 921; 8140 919 921 0; ...
            8146 921 776 768; 8147 921 776 769; 8150 921 834 0; 8151 921 776 834; ...
            8162 933 776 768; 8163 933 776 769; 8164 929 787 0; 8166 933 834 0; ...
            8167 933 776 834; 8178 8186 921 0; 8179 937 921 0; 8180 911 921 0; 8182 937 834 0; ...
            8183 937 834 921; 8188 937 921 0; 64256 70 70 0; 64257 70 73 0; 64258 70 76 0; ...
            64259 70 70 73; 64260 70 70 76; 64261 83 84 0; 64262 83 84 0; 64275 1348 1350 0; ...
            64276 1348 1333 0; 64277 1348 1339 0; 64278 1358 1350 0; 64279 1348 1341 0];

    counts = (runs(:, 3) - runs(:, 1)) ./ runs(:, 2) + 1;
    [run, steps] = twinbench.core.groups.expand(zeros(size(counts)), counts);
    letters = runs(run, 1) + steps .* runs(run, 2);
    from = [letters; long(:, 1)];
    to = [letters + runs(run, 4), zeros(numel(run), 2); long(:, 2:4)];
end
