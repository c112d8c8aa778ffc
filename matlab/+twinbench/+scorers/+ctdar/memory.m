classdef memory
    %MEMORY Read pages that are given as structs, cells and matrices.

    methods (Static)

        function [names, tables] = page_names(pages)
            %PAGE_NAMES The name and the tables of each page of a struct array, as cell columns.

            pages = twinbench.core.values.as_cells(pages)';
            sound = all(cellfun(@(page) isscalar(page) && all(isfield(page, {'name', 'tables'})), pages));
            if sound
                names = cellfun(@(page) page.name, pages, 'UniformOutput', false);
                tables = cellfun(@(page) page.tables, pages, 'UniformOutput', false);
            end
            if ~sound || ~iscellstr(names) || numel(unique(names)) < numel(names)
                error('twinbench:ctdar:pages', ...
                      'Give pages as a struct array with the fields name and tables, and each name once.');
            end
        end

        function [layout, unreadable] = read_memory(pages, names, with_cells, run)
            %READ_MEMORY The layout of PAGES, a cell of their tables as matrices, cells or structs.
            %   A page of the wrong shape is set aside whole, and marked UNREADABLE. A faulty number costs
            %   only its table or cell.

            sources = cellfun(@(name) ['Page ', name], names, 'UniformOutput', false);
            [tables, cells, spans, cell_counts] = deal(cell(numel(names), 1));
            unreadable = false(numel(names), 1);
            for k = 1:numel(names)
                try
                    [tables{k}, cells{k}, spans{k}, cell_counts{k}] = read_page(pages{k}, with_cells, ...
                                                                                sources{k});
                catch failure
                    run.set_aside_error(failure);
                    unreadable(k) = true;
                    [tables{k}, cells{k}, spans{k}, cell_counts{k}] = read_page([], with_cells, sources{k});
                end
            end
            owners = @(counts) twinbench.core.groups.expand(counts, counts);
            table_page = owners(cellfun(@numel, cell_counts));
            cell_table = owners(vertcat(cell_counts{:}));
            table_place = @(k) sprintf('%s, table %d', sources{table_page(k)}, ...
                                       nnz(table_page(1:k) == table_page(k)));
            cell_place = @(k) sprintf('%s, cell %d', table_place(cell_table(k)), ...
                                      nnz(cell_table(1:k) == cell_table(k)));
            tables = sound_shapes(tables, table_place, run);
            cells = sound_shapes(cells, cell_place, run);
            spans = sound_spans(spans, cell_place, run);
            layout = twinbench.scorers.ctdar.layout.make_layout(sources, table_page, tables, ...
                                                                cell_table, cells, spans, run);
        end

    end
end

function shapes = sound_shapes(parts, place_of, run)
    shapes = joined(parts);
    owner = twinbench.core.groups.expand([], shapes.count);
    faulty = false(size(shapes.count));
    faulty(owner(~all(abs(shapes.points) <= twinbench.kit.polygons.largest_coordinate(), 2))) = true;
    reason = [': an outline is a box [x1, y1, x2, y2] with x1 <= x2 and y1 <= y2, or three or more ', ...
              'rows [x, y], in finite numbers no larger than 1e9.'];
    run.set_aside('ctdar:coords', faulty, @(k) [place_of(k), reason]);
    shapes = struct('points', shapes.points(~faulty(owner), :), 'count', shapes.count .* ~faulty);
end

function spans = sound_spans(parts, place_of, run)
    spans = vertcat(zeros(0, 4), parts{:});
    faulty = any(spans ~= floor(spans) | abs(spans) > twinbench.kit.spans.largest_index(), 2);
    reason = ': rows and columns must be whole numbers no larger than 1e15.';
    run.set_aside('ctdar:index', faulty, @(k) [place_of(k), reason]);
    spans(faulty, :) = NaN;
end

function [tables, cells, spans, cell_counts] = read_page(given, with_cells, source)
    if ~(isstruct(given) || (iscell(given) && all(cellfun(@isstruct, given(:)))))
        tables = shapes_of(given, source);
        [cells, spans, cell_counts] = deal(joined({}), [], zeros(size(tables.count)));
        return
    end
    given = twinbench.core.values.as_cells(given);
    [tables, cells, spans] = deal(cell(numel(given), 1));
    for k = 1:numel(given)
        one = given{k};
        if ~isscalar(one) || ~isfield(one, 'outline') || ...
                ~all(ismember(fieldnames(one), {'outline', 'cells', 'spans'}))
            error('twinbench:ctdar:pages', ...
                  '%s: a table needs an outline, and may have only cells and spans besides.', source);
        end
        for field = {'cells', 'spans'}
            if ~with_cells || ~isfield(one, field{1})
                one.(field{1}) = [];
            end
        end
        tables{k} = outline_of(one.outline);
        cells{k} = shapes_of(one.cells, source);
        spans{k} = spans_of(one.spans, numel(cells{k}.count), source);
    end
    cell_counts = reshape(cellfun('size', spans, 1), [], 1);
    [tables, cells, spans] = deal(joined(tables), joined(cells), vertcat(spans{:}));
end

function shapes = shapes_of(given, source)
    % N-by-4 boxes, or a cell of outlines.
    if iscell(given)
        shapes = joined(cellfun(@(one) outline_of(one), given(:), 'UniformOutput', false));
    elseif is_real(given) && (isempty(given) || size(given, 2) == 4)
        shapes = corners_of(reshape(double(given), [], 4));
    else
        error('twinbench:ctdar:coords', ...
              ['%s: give tables and cells as rows [x1, y1, x2, y2], with no score or label, or as a ', ...
               'list of outlines.'], source);
    end
end

function shapes = corners_of(boxes)
    % The corners are NaN where they are out of order.
    boxes(any(boxes(:, 3:4) < boxes(:, 1:2), 2), :) = NaN;
    shapes.points = reshape(boxes(:, [1 2 1 4 3 4 3 2])', 2, [])';
    shapes.count = repmat(4, size(boxes, 1), 1);
end

function shape = outline_of(given)
    % A box or rows of points. Anything else becomes a point of NaN.
    if is_real(given) && isvector(given) && numel(given) == 4
        shape = corners_of(reshape(double(given), 1, 4));
    elseif is_real(given) && size(given, 1) > 2 && size(given, 2) == 2
        shape = struct('points', double(given), 'count', size(given, 1));
    else
        shape = struct('points', [NaN, NaN], 'count', 1);
    end
end

function spans = spans_of(given, cell_count, source)
    spans = NaN;
    if is_real(given) && isempty(given)
        spans = zeros(0, 4);
    elseif is_real(given)
        spans = repmat(double(given), 1, 1 + (size(given, 2) == 2));
    end
    if ~isequal(size(spans), [cell_count, 4])
        error('twinbench:ctdar:index', ...
              ['%s: a table has %s, and spans needs a row for each: start-row, start-col and, if any ', ...
               'cell spans, end-row and end-col.'], ...
              source, twinbench.core.grammar.counted(cell_count, 'cell'));
    end
end

function sound = is_real(given)
    sound = isnumeric(given) && isreal(given) && ismatrix(given);
end

function shapes = joined(parts)
    parts = [struct('points', zeros(0, 2), 'count', zeros(0, 1)), parts{:}];
    shapes = struct('points', vertcat(parts.points), 'count', vertcat(parts.count));
end
