classdef part_names
    %PART_NAMES What to call each of several ground truths that are scored together.

    methods (Static)

        function names = names_of(gts, noun, taken, may_join)
            %NAMES_OF The first names that are usable: the files', their folders', or NOUN and a number.
            %   With MAY_JOIN, names such as folder/file are tried before the numbers.
            paths = regexprep(gts(cellfun('isclass', gts, 'char')), '\.[gG][zZ]$', '');
            [parents, stems] = cellfun(@fileparts, paths, 'UniformOutput', false);
            folders = regexprep(regexprep(parents, '(^\.|[/\\]\.?)+$', ''), '.*[/\\]', '');
            both = regexprep(cellfun(@(a, b) [a, '/', b], folders, stems, 'UniformOutput', false), '^/', '');
            numbered = arrayfun(@(k) sprintf('%s%d', noun, k), 1:numel(gts), 'UniformOutput', false);
            choices = [{stems, folders}, repmat({both}, 1, may_join), {numbered}];
            fits = cellfun(@(list) twinbench.kit.part_names.are_usable(list, numel(gts), taken), choices);
            names = choices{find(fits, 1)};
        end

        function answer = are_usable(names, count, taken)
            %ARE_USABLE Tell whether these are COUNT different names, none of them in the cell row TAKEN.
            answer = numel(names) == count && numel(setdiff(names, [{'', '.', '..'}, taken])) == count;
        end

    end
end
