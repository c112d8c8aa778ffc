classdef grids
    %GRIDS Tables as the grids that the kit compares cell by cell.

    methods (Static)

        function both = joined(truth, pred)
            %JOINED The true tables followed by the predicted ones, each with its own side's file.
            both = twinbench.scorers.icdar13.layout.make_layout({}, [truth.file; pred.file], ...
                                                                [truth.page; pred.page], ...
                                                                [truth.corners; pred.corners]);
            both.cell_table = [truth.cell_table; pred.cell_table + numel(truth.file)];
            both.cell_span = [truth.cell_span; pred.cell_span];
            both.cell_text = [truth.cell_text; pred.cell_text];
        end

        function made = make_grids(layout, tables, run)
            %MAKE_GRIDS Lay these tables out from row and column 0, with an empty cell in each blank slot.
            %   Its cells have the texts as they are compared; its text, as they were given.
            [own.table, chosen] = twinbench.kit.matching.pairs_within(tables, layout.cell_table);
            [own.span, own.text] = deal(layout.cell_span(chosen, :), layout.cell_text(chosen, 1));
            own.word = twinbench.scorers.icdar13.relations.normal_texts(own.text, run.options.ignore_chars);
            exists = ~cellfun('isempty', own.word) & all(own.span(:, 3:4) >= own.span(:, 1:2), 2);
            own = twinbench.core.groups.take(own, exists);
            edges = [shortened(own.table, own.span(:, 1), own.span(:, 3) + 1), ...
                     shortened(own.table, own.span(:, 2), own.span(:, 4) + 1)];
            [place, extent] = deal(edges(:, [1, 3]), edges(:, [2, 4]) - edges(:, [1, 3]));
            bare = twinbench.kit.html_cells.make_cells(own.table, place, extent, zeros(0, 1, 'int32'), ...
                                                       0 * own.table, numel(tables));
            blank = blank_slots(bare);

            [slots, order] = sortrows([own.table, place; blank]);
            empty = repmat({''}, size(blank, 1), 1);
            [extent, compared, given] = deal([extent; ones(size(blank, 1), 2)], [own.word; empty], ...
                                             [own.text; empty]);
            [codes, counts] = twinbench.formats.characters.code_points(compared(order, 1));
            made.cells = twinbench.kit.html_cells.make_cells(slots(:, 1), slots(:, 2:3), extent(order, :), ...
                                                             codes, counts, numel(tables));
            made.text = given(order, 1);
        end

        function faults = compare_grids(cells, run)
            %COMPARE_GRIDS Find what differs between the first table and the second, the next two, and so on.
            choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                                 'threads', run.options.threads});
            faults = twinbench.kit.grid_faults.find_faults(cells, true, choice);
        end

        function cells = as_given(grids)
            %AS_GIVEN The cells with the texts that were given, less the XML's indents and line ends.
            cells = grids.cells;
            texts = regexprep(grids.text, {'[ \t\n\x0B\f\r]+', '^ | $'}, {' ', ''});
            [cells.text, cells.text_count] = twinbench.formats.characters.code_points(texts);
            cells.text_start = twinbench.core.groups.starts_of(cells.text_count);
        end

    end
end

function edges = shortened(owner, start, stop)
    % The n-by-2 start and stop of each range, counted from its table's first.
    longest_step = 16; % An index may be in the billions, so long gaps and spans are shortened.
    edges = zeros(0, 2);
    if isempty(owner)
        return
    end
    [distinct, ~, place] = unique([owner, start; owner, stop], 'rows');
    reach = cumsum(min(max(diff([0; distinct(:, 2)]), 0), longest_step));
    reach = reach - reach((2:numel(reach) + 1)' - twinbench.core.groups.place_in_run(distinct(:, 1)));
    edges = reshape(reach(place), [], 2);
end

function blank = blank_slots(cells)
    % A row [table, row, column] for each slot that no cell covers.
    most_filled_slots = 50000;
    [width, is_filled] = deal(cells.shape(:, 2), cells.slots <= most_filled_slots);
    sizes = cells.shape(:, 1) .* width .* is_filled;
    [of_slot, slot] = twinbench.core.groups.expand(0 * sizes, sizes);
    [of_step, step] = twinbench.core.groups.expand(0 * cells.table, ...
                                                   prod(cells.spans, 2) .* is_filled(cells.table, 1));
    place = cells.place(of_step, :) + row_and_column(step, cells.spans(of_step, 2));
    [owner, starts] = deal(cells.table(of_step, 1), twinbench.core.groups.starts_of(sizes));
    is_blank = true(size(slot));
    is_blank(starts(owner, 1) + place(:, 1) .* width(owner, 1) + place(:, 2)) = false;
    blank = [of_slot, row_and_column(slot, width(of_slot, 1))];
    blank = blank(is_blank, :);
end

function place = row_and_column(step, width)
    place = [floor(step ./ width), mod(step, width)];
end
