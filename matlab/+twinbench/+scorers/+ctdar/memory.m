classdef memory
    %MEMORY Read pages that are given as structs, cells and matrices.

    methods (Static)

        function [names, tables] = page_names(pages)
            %PAGE_NAMES The name and the tables of each page of a struct array, as cell columns.

            pages = twinbench.core.values.as_cells(pages)';
            sound = all(cellfun(@(page) isscalar(page) && all(isfield(page, {'name', 'tables'})), pages));
            if sound
                names = cellfun(@(page) twinbench.core.values.plain_text(page.name), pages, ...
                                'UniformOutput', false);
                tables = cellfun(@(page) page.tables, pages, 'UniformOutput', false);
            end
            if ~sound || ~iscellstr(names) || numel(unique(names)) < numel(names)
                error('twinbench:ctdar:pages', ...
                      'Give pages as a struct array with the fields name and tables, and each name once.');
            end
        end

        function layout = read_memory(pages, names, with_cells, run)
            %READ_MEMORY The layout of PAGES, a cell of their tables as matrices, cells or structs.

            sources = cellfun(@(name) ['Page ', name], names, 'UniformOutput', false);
            [tables, cells, spans, cell_counts] = deal(cell(numel(names), 1));
            for k = 1:numel(names)
                try
                    [tables{k}, cells{k}, spans{k}, cell_counts{k}] = read_page(pages{k}, with_cells, ...
                                                                                sources{k});
                catch failure
                    run.refuse_error(failure);
                    [tables{k}, cells{k}, spans{k}, cell_counts{k}] = read_page([], with_cells, sources{k});
                end
            end
            owners = @(counts) twinbench.core.groups.expand(counts, counts);
            table_page = owners(cellfun(@numel, cell_counts));
            cell_table = owners(vertcat(cell_counts{:}));
            spans = vertcat(zeros(0, 4), spans{:});
            layout = twinbench.scorers.ctdar.layout.make_layout(sources, table_page, joined(tables), ...
                                                                cell_table, joined(cells), spans, run);
        end

    end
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
                  '%s: a table has an outline, and may have cells and spans.', source);
        end
        for field = {'cells', 'spans'}
            if ~with_cells || ~isfield(one, field{1})
                one.(field{1}) = [];
            end
        end
        tables{k} = outline_of(one.outline, source);
        cells{k} = shapes_of(one.cells, source);
        spans{k} = spans_of(one.spans, numel(cells{k}.count), source);
    end
    cell_counts = reshape(cellfun('size', spans, 1), [], 1);
    [tables, cells, spans] = deal(joined(tables), joined(cells), vertcat(spans{:}));
end

function shapes = shapes_of(given, source)
    % N-by-4 boxes, or a cell of outlines.
    if iscell(given)
        shapes = joined(cellfun(@(one) outline_of(one, source), given(:), 'UniformOutput', false));
        return
    end
    check_outline(is_real(given) && (isempty(given) || size(given, 2) == 4), given, source);
    boxes = reshape(double(given), [], 4);
    check_outline(all(all(boxes(:, 3:4) >= boxes(:, 1:2))), boxes, source);
    shapes.points = reshape(boxes(:, [1 2 1 4 3 4 3 2])', 2, [])';
    shapes.count = repmat(4, size(boxes, 1), 1);
end

function shape = outline_of(given, source)
    if is_real(given) && isvector(given) && numel(given) == 4
        shape = shapes_of(reshape(given, 1, 4), source);
    else
        check_outline(is_real(given) && size(given, 1) > 2 && size(given, 2) == 2, given, source);
        shape = struct('points', double(given), 'count', size(given, 1));
    end
end

function spans = spans_of(given, cell_count, source)
    spans = NaN;
    if is_real(given) && isempty(given)
        spans = zeros(0, 4);
    elseif is_real(given)
        spans = repmat(double(given), 1, 1 + (size(given, 2) == 2));
    end
    if ~isequal(size(spans), [cell_count, 4]) || any(spans(:) ~= floor(spans(:))) || ...
            any(abs(spans(:)) > twinbench.kit.spans.largest_index())
        error('twinbench:ctdar:index', ...
              ['%s: spans needs a row of whole numbers for each of the %d cells: start-row, ', ...
               'start-col and, if any cell spans, end-row and end-col.'], source, cell_count);
    end
end

function sound = is_real(given)
    sound = isnumeric(given) && isreal(given) && ismatrix(given);
end

function shapes = joined(parts)
    parts = [struct('points', zeros(0, 2), 'count', zeros(0, 1)), parts{:}];
    shapes = struct('points', vertcat(parts.points), 'count', vertcat(parts.count));
end

function check_outline(sound, given, source)
    if ~sound || ~all(abs(double(given(:))) <= twinbench.kit.polygons.largest_coordinate())
        error('twinbench:ctdar:coords', ...
              ['%s: an outline is a box [x1, y1, x2, y2] with x1 <= x2 and y1 <= y2, or three ', ...
               'or more rows [x, y], in finite numbers no larger than 1e9.'], source);
    end
end
