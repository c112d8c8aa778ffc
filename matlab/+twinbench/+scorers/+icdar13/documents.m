classdef documents
    %DOCUMENTS Read the competition's XML, which is the same for both sides.

    methods (Static)

        function layout = read_documents(paths, task, run)
            %READ_DOCUMENTS The tables of the files. An empty path stands for a file with no tables.
            [tree, file_of] = read_tree(paths, run);
            tables = tree.descendants(sound_roots(tree, task, run), 'table');
            [regions, table_of] = tree.descendants(tables, 'region');
            run.note('no-region', ~ismember(1:numel(tables), table_of), @(k) name_of_file(tree, tables(k)));
            if strcmp(task, 'reg')
                [boxes, page, corners] = read_regions(tree, regions, run);
                file = file_of(tree.document(boxes));
                layout = twinbench.scorers.icdar13.layout.make_layout(paths, file, page, corners);
                return
            end
            % A table is on the page of its last region.
            page = inf(size(tables));
            page(table_of) = numbers(tree, run, regions, 'page', true);
            page(isinf(page)) = -2^31;
            file = file_of(tree.document(tables));
            layout = twinbench.scorers.icdar13.layout.make_layout(paths, file, page, zeros(0, 4));
            [region_of, layout.cell_span, layout.cell_text] = read_cells(tree, regions, run);
            layout.cell_table = table_of(region_of, 1);
        end

    end
end

function [boxes, page, corners] = read_regions(tree, regions, run)
    % Each sound region's first bounding-box element, its page and its corners.
    page = numbers(tree, run, regions, 'page', true);
    boxes = tree.first_descendant(regions, 'bounding-box');
    run.refuse('icdar13:layout', boxes == 0, ...
               @(k) [tree.where(regions(k)), ': a region has no bounding-box.']);
    page = page(boxes > 0, 1);
    boxes = boxes(boxes > 0, 1);
    edge = @(name) numbers(tree, run, boxes, name, false, NaN);
    corners = [edge('x1'), edge('y1'), edge('x2'), edge('y2')];
    name_of = @(k) name_of_file(tree, boxes(k));
    run.note('incomplete-boxes', any(isnan(corners), 2), name_of);
    run.note('cell-boxes', ismember(tree.parent(boxes), tree.named('cell')), name_of);
    kept = isfinite(page) & ~any(isinf(corners), 2);
    [boxes, page, corners] = deal(boxes(kept, 1), page(kept, 1), corners(kept, :));
end

function [region_of, spans, texts] = read_cells(tree, regions, run)
    % Each sound cell's region, its span with that region's increments added, and its text.
    whole = @(elements, name, varargin) numbers(tree, run, elements, name, true, varargin{:});
    shift = [whole(regions, 'row-increment', 0), whole(regions, 'col-increment', 0)];
    [cells, region_of] = tree.descendants(regions, 'cell');
    top = whole(cells, 'start-row');
    left = whole(cells, 'start-col');
    spans = [top, left, whole(cells, 'end-row', top), whole(cells, 'end-col', left)] + ...
        shift(region_of, [1, 2, 1, 2]);
    kept = all(isfinite(spans), 2);
    [region_of, spans, texts] = deal(region_of(kept, 1), spans(kept, :), tree.texts(cells(kept, 1)));
end

function name = name_of_file(tree, element)
    name = twinbench.formats.files.file_name(tree.sources{tree.document(element)});
end

function [tree, file_of] = read_tree(paths, run)
    % The files that can be parsed, and their places in PATHS.
    parsed = cell(size(paths));
    for k = reshape(find(~cellfun('isempty', paths)), 1, [])
        try
            parsed{k} = twinbench.formats.xml.read_xml(paths{k}, run);
        catch failure
            run.refuse_error(failure);
        end
    end
    file_of = twinbench.core.groups.where(~cellfun('isempty', parsed));
    tree = twinbench.formats.XmlTree(paths(file_of), parsed(file_of));
end

function kept = sound_roots(tree, task, run)
    % The roots of the files in which every element has its proper parent.
    count = @(some) twinbench.core.groups.sum_by(tree.document(some), 1, numel(tree.sources));
    faults = repmat({''}, numel(tree.sources), 1);
    kept = tree.roots();
    known = count([tree.named('table'); intersect(kept, tree.named('document'))]) > 0;
    faults(~known) = {' has no document or table element, so it is not an ICDAR 2013 file.'};
    names = {'table', 'region', 'cell'};
    elements = kept;
    for name = names(1:2 + strcmp(task, 'str'))
        elements = tree.descendants(elements, name{1});
        wrong = count(elements) ~= count(tree.named(name{1})) & cellfun('isempty', faults);
        faults(wrong) = {[': a ', name{1}, ' element is out of place. The nesting must be ', ...
                          'document, table, region, and then bounding-box or cell.']};
    end
    is_sound = cellfun('isempty', faults);
    run.refuse('icdar13:layout', ~is_sound, @(k) [tree.sources{k}, faults{k}]);
    kept = kept(is_sound, 1);
end

function values = numbers(tree, run, elements, name, whole, default)
    % An attribute of each element, or Inf if refused. With no DEFAULT it is needed.
    largest_index = 2^31 - 1;
    [values, present] = tree.numbers(elements, name);
    sound = ~isnan(values);
    wanted = 'a number';
    if whole
        sound = values == fix(values) & abs(values) <= largest_index;
        wanted = sprintf('a whole number within %d of 0', largest_index);
    end
    faulty = ~sound & (present | nargin < 6);
    run.refuse('icdar13:number', faulty, @(k) number_message(tree, elements(k), name, wanted));
    values(faulty) = Inf;
    if nargin == 6
        default = default + zeros(size(values));
        values(~present) = default(~present);
    end
end

function message = number_message(tree, element, name, wanted)
    [text, present] = tree.attribute(element, name);
    found = 'but it is missing';
    if present
        found = ['not ''', text{1}(1:min(40, end)), ''''];
    end
    message = sprintf('%s: %s must be %s, %s.', tree.where(element), name, wanted, found);
end
