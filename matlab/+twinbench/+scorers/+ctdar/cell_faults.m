classdef cell_faults
    %CELL_FAULTS Trace wrong adjacency relations back to faults of cells.
    %   The true and the predicted cells form one list here, and a cell's partner is the place in it of
    %   the other side's cell that stands for it, or 0. A fault is a place in CAUSE_NAMES.

    methods (Static)

        function names = cause_names()
            %CAUSE_NAMES The causes. A relation with two takes the earlier; a sound cell has the last.
            names = {'empty rows or columns'; 'extra rows or columns'; 'missing rows or columns'
                     'split or merged cells'; 'extra cells'; 'missing cells'; 'spans'
                     'shifted cells'};
        end

        function fault = fault_of(name)
            %FAULT_OF The number that stands for a cause.
            fault = find(strcmp(twinbench.scorers.ctdar.cell_faults.cause_names(), name));
        end

        function fault = find_faults(table, spans, partner, is_true, is_alone)
            %FIND_FAULTS The fault of each cell that shows in the grids, whatever its outline.
            %   The two sides share no number in TABLE. SPANS has rows of inclusive [start row, start
            %   column, end row, end column]. IS_ALONE marks the cells for which the other side has
            %   nothing. One that has no partner and is not alone is part of a split or a merger.
            fault_of = @(name) twinbench.scorers.ctdar.cell_faults.fault_of(name);
            fault = repmat(fault_of('shifted cells'), numel(table), 1);
            extent = spans(:, 3:4) - spans(:, 1:2);
            fault(any(extent ~= extent(max(partner, 1), :), 2)) = fault_of('spans');
            fault(partner == 0) = fault_of('split or merged cells');
            fault(is_alone & is_true) = fault_of('missing cells');
            fault(is_alone & ~is_true) = fault_of('extra cells');
            for k = 1:2
                lanes = [table, spans(:, k)];
                held = unique(lanes(~is_alone, :), 'rows');
                in_lone_line = twinbench.core.groups.find_rows(lanes, held) == 0;
                fault(in_lone_line & is_true) = fault_of('missing rows or columns');
                fault(in_lone_line & ~is_true) = fault_of('extra rows or columns');
            end
        end

        function blamed = blame_relations(first, second, vertical, partner, fault)
            %BLAME_RELATIONS The fault behind each of the wrong relations of both sides.
            %   It is that of one of its two cells. If they are sound, it is that of a wrong relation that
            %   takes its place, as an extra cell between two true neighbours costs them their relation.
            blamed = min(fault(first, 1), fault(second, 1));
            if isempty(blamed)
                return
            end
            nearby = blamed;
            for cells = [first, second]
                tip = 2 * max(cells, partner(cells, 1)) + vertical;
                earliest = accumarray(tip, blamed, [], @min);
                nearby = min(nearby, earliest(tip, 1));
            end
            % An extra row or column also stretches the cells that span it.
            is_sound = blamed >= twinbench.scorers.ctdar.cell_faults.fault_of('spans');
            blamed(is_sound) = nearby(is_sound);
        end

    end
end
