classdef xml_cells
    %XML_CELLS What the XML of both ICDAR competitions has in common: cells with inclusive ends.

    methods (Static)

        function marked = misnamed_ends(tree, cells)
            %MISNAMED_ENDS Mark the CELLS that lack an end but have colspan, end_col or the like for it.

            forms = 'end-%s end_%s end%s %sspan %sSpan %s-span %s_span ';
            marked = false(numel(cells), 1);
            for spellings = {{'row', 'Row'}, {'col', 'Col', 'column', 'Column'}}
                repeated = repmat(spellings{1}, 7, 1);
                names = sprintf(forms, repeated{:});
                lacks_end = ~tree.has_any(cells, ['end-', spellings{1}{1}]);
                marked = marked | (lacks_end & tree.has_any(cells, names(1:end - 1)));
            end
        end

    end
end
