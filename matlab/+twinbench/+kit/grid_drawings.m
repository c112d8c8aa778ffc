classdef grid_drawings
    %GRID_DRAWINGS Draw a true grid beside a predicted one.

    methods (Static)

        function drawing = grids_of(faults, kind, names)
            %GRIDS_OF Draw the only pair of FAULTS; a large one from its first fault of this KIND.
            %   NAMES are those of the tags in the texts. The caption is empty, or a sentence to append.
            [most_cells, rows_above, code] = deal(1500, 2, twinbench.kit.grid_faults.codes());
            words = {''; 'empty'; 'missing'; 'extra'; 'span'; 'moved'; 'markup'; 'text'; 'text'; 'text'};
            [cells, shown] = deal(faults.cells, faults.kind);
            for axis = 1:2
                % A span that reaches too far has its partner all the same.
                lines = faults.lines{axis};
                before = [0; cumsum(faults.line_kind{axis} == code.spans)];
                shown(before(lines.stop, 1) > before(lines.start, 1) & shown == 0) = code.spans;
            end
            % A cell that a merged line was joined to is there on both sides.
            shown((shown == code.missing | shown == code.extra) & faults.partner > 0) = code.text;
            drawing = struct('item', '', 'caption', '', 'layers', [], 'grids', []);
            [row, top] = deal(faults.lines{1}.start, 0);
            if max(cells.count) > most_cells
                drawing.caption = sprintf(' At most %d cells of each table are shown.', most_cells);
                if kind > 0 && any(shown == kind)
                    top = min(row(shown == kind)) - rows_above;
                end
            end
            [sides, number, roles] = deal(cell(1, 2), zeros(numel(row) + 1, 1), {'truth', 'prediction'});
            for k = 1:2
                own = twinbench.core.groups.where(cells.table == k & row >= top);
                [~, order] = sort(row(own, 1));
                sides{k} = own(order(1:min(end, most_cells)), 1);
                number(sides{k} + 1) = 1:numel(sides{k});
            end
            for k = find(~cellfun('isempty', sides))
                own = sides{k};
                one = twinbench.kit.drawings.grid(roles{k}, cells.place(own, :) + 1, cells.spans(own, :), ...
                                                  texts_of(cells, own, names), ...
                                                  number(faults.partner(own) + 1), words(shown(own) + 1));
                drawing.grids = [drawing.grids, one];
            end
        end

    end
end

function texts = texts_of(cells, own, names)
    % These cells' texts, with their tags written out.
    [owner, index] = twinbench.core.groups.expand(cells.text_start(own), cells.text_count(own));
    tokens = double(cells.text(index, 1));
    [source, width] = deal((1:numel(index))', ones(size(index)));
    first_tag = 1114112;  % as in twinbench.formats.Markup
    is_tag = tokens >= first_tag;
    if any(is_tag)
        tags = [strcat('<', names(:), '>'), strcat('</', names(:), '>')]';
        tags(2, ismember(names, {'br', 'hr', 'img'})) = {''};
        [codes, counts] = twinbench.formats.characters.code_points(tags(:));
        first = twinbench.core.groups.starts_of(counts);
        tag = tokens(is_tag) - first_tag - 1;
        [source(is_tag), width(is_tag)] = deal(numel(index) + first(tag), counts(tag));
        tokens = [tokens; double(codes)];
    end
    [~, index] = twinbench.core.groups.expand(source, width);
    counts = twinbench.core.groups.sum_by(owner, width, numel(own));
    texts = twinbench.formats.characters.texts_of(tokens(index, 1), counts);
end
