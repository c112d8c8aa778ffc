classdef record_fields
    %RECORD_FIELDS Keys of records that hold a list of any length, scored boxes, a label or an object.

    methods (Static)

        function [values, counts] = number_lists(records, key)
            %NUMBER_LISTS The lists' numbers end to end, with NaN for other values, and each record's count.
            %   A value that is no list is a list of one, as JSONENCODE writes that. Null is empty.
            [given, tree] = records.column(key);
            if isempty(tree)
                lists = cellfun(@(list) numbers_in(list), given, 'UniformOutput', false);
                [values, counts] = deal(vertcat(zeros(0, 1), lists{:}), cellfun('prodofsize', lists));
                return
            end
            kinds = tree.kinds(given);
            is_lone = kinds ~= '[' & kinds ~= 'z' & kinds ~= ' ';
            lists = given .* (kinds == '[');
            counts = tree.counts(lists) + is_lone;
            values = tree.numbers(tree.children(lists));
            if any(is_lone)
                is_member = ~is_lone(twinbench.core.groups.expand(counts, counts), 1);
                [members, values] = deal(values, zeros(size(is_member)));
                [values(is_member), values(~is_member)] = deal(members, tree.numbers(given(is_lone)));
            end
        end

        function [values, counts] = id_lists(records, key)
            %ID_LISTS NUMBER_LISTS of whole numbers, which each record needs. A faulty one fits no id.
            [values, counts] = twinbench.formats.record_fields.number_lists(records, key);
            is_id = abs(values) < flintmax & values == fix(values);
            wanted = [key, ' to be a list of whole numbers'];
            % In memory an empty list looks like an absent key, so it will do if other records have the key.
            [~, tree] = records.column(key);
            records.require(records.has(key) | (isempty(tree) && any(counts)), wanted);
            records.require(is_id, wanted, twinbench.core.groups.expand(counts, counts));
            values(~is_id) = flintmax;
        end

        function [record, numbers, scores, fits] = scored_boxes(records)
            %SCORED_BOXES Read the lists boxes and scores, with NaN for what is absent or of the wrong shape.
            %   Each box has its RECORD, a row of four NUMBERS and one of the SCORES. FITS marks the records
            %   that have as many scores as boxes.
            [values, lengths, record] = records.unchecked_lists('boxes');
            record = reshape(record, [], 1);
            numbers = NaN(numel(record), 4);
            box = twinbench.core.groups.expand(lengths, lengths);
            numbers(lengths == 4, :) = reshape(values(lengths(box) == 4), 4, [])';
            [given, counts] = twinbench.formats.record_fields.number_lists(records, 'scores');
            fits = counts == twinbench.core.groups.sum_by(record, 1, records.count);
            scores = NaN(size(record));
            scores(fits(record)) = given(fits(twinbench.core.groups.expand(counts, counts)));
        end

        function found = first_label(records, keys)
            %FIRST_LABEL As text, the first of the KEYS that each record has; '' if that is no label.
            found = repmat({''}, records.count, 1);
            is_open = true(records.count, 1);
            for key = keys
                is_here = is_open & records.has(key{1});
                if any(is_here)
                    [texts, place] = records.labels(key{1});
                    texts = [{''}; texts]; %#ok<AGROW>
                    found(is_here) = texts(place(is_here) + 1);
                    is_open(is_here) = false;
                end
            end
        end

        function is_text = are_texts(records, key)
            %ARE_TEXTS Mark the records that have text under KEY, even if it is empty.
            [given, tree] = records.column(key);
            if isempty(tree)
                is_text = cellfun('isclass', given, 'char') & cellfun('size', given, 1) <= 1;
            else
                is_text = tree.kinds(given) == '"';
            end
        end

        function texts = inner_texts(records, key, inner_key)
            %INNER_TEXTS The text under INNER_KEY of each record's object under KEY, or '', as a cell column.
            [given, tree] = records.column(key);
            if isempty(tree)
                texts = cellfun(@(object) text_in(object, inner_key), given, 'UniformOutput', false);
            else
                texts = tree.texts(tree.member(given, inner_key));
            end
        end

    end
end

function values = numbers_in(list)
    if isnumeric(list) && isreal(list)
        values = double(list(:));
    elseif iscell(list)
        values = NaN(numel(list), 1);
        is_number = cellfun(@isnumeric, list) & cellfun('isreal', list) & cellfun('prodofsize', list) == 1;
        values(is_number) = cellfun(@double, list(is_number));
    else
        values = NaN;
    end
end

function text = text_in(object, key)
    text = '';
    if isscalar(object) && isfield(object, key) && ischar(object.(key))
        text = object.(key);
    end
end
