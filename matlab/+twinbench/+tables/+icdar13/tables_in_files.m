function tables = tables_in_files(paths, task, notes)
    %TABLES_IN_FILES Read the competition's XML, which is the same for truth and results.
    %   An empty path stands for a file with no tables. See also NEW_TABLES.

    file_of = twinbench.internal.where(~cellfun('isempty', paths));
    tree = twinbench.tables.internal.XmlTree(paths(file_of));
    elements = below(tree, tree.roots(), 'table');
    strangers = setdiff(1:numel(file_of), ...
                        tree.document([elements; intersect(tree.roots(), tree.named('document'))]));
    if ~isempty(strangers)
        error('twinbench:icdar13:layout', ...
              '%s has no document or table element, so it is not an ICDAR 2013 file.', ...
              tree.sources{strangers(1)});
    end
    [regions, table_of] = below(tree, elements, 'region');
    bare = elements(~ismember(1:numel(elements), table_of));
    if ~isempty(bare)
        [~, stem, extension] = fileparts(tree.sources{tree.document(bare(1))});
        notes.add('no-region', numel(bare), 'name', [stem, extension]);
    end

    page = numbers(tree, regions, 'page', true);
    if strcmp(task, 'reg')
        tables = twinbench.tables.icdar13.new_tables(paths, file_of(tree.document(regions)), page);
        tables.box = boxes_of(tree, regions);
        return
    end
    % A table is on the page of its last region.
    last_page = repmat(-2^31, size(elements));
    last_page(table_of) = page;
    file = file_of(tree.document(elements));
    tables = twinbench.tables.icdar13.new_tables(paths, file, last_page);
    shift = [numbers(tree, regions, 'row-increment', true, 0), ...
             numbers(tree, regions, 'col-increment', true, 0)];
    [cells, region_of] = below(tree, regions, 'cell');
    top = numbers(tree, cells, 'start-row', true);
    left = numbers(tree, cells, 'start-col', true);
    tables.cell_span = [top, left, numbers(tree, cells, 'end-row', true, top), ...
                        numbers(tree, cells, 'end-col', true, left)] + shift(region_of, [1 2 1 2]);
    tables.cell_table = table_of(region_of, 1);
    tables.cell_text = tree.texts(cells);
end

function [found, owner] = below(tree, elements, name)
    % The elements of this name inside ELEMENTS, which must be all that the files have.
    [found, owner] = tree.descendants(elements, name);
    count = @(some) twinbench.internal.sum_by(tree.document(some), 1, numel(tree.sources));
    wrong = find(count(found) ~= count(tree.named(name)), 1);
    if ~isempty(wrong)
        error('twinbench:icdar13:layout', ...
              ['%s: a %s element is out of place. The nesting must be document, table, ', ...
               'region, and then bounding-box or cell.'], tree.sources{wrong}, name);
    end
end

function boxes = boxes_of(tree, regions)
    elements = tree.first_descendant(regions, 'bounding-box');
    if ~all(elements)
        error('twinbench:icdar13:layout', '%s: a region has no bounding-box.', ...
              tree.where(regions(find(elements == 0, 1))));
    end
    corners = cellfun(@(name) numbers(tree, elements, name, false, NaN), ...
                      {'x1', 'y1', 'x2', 'y2'}, 'UniformOutput', false);
    boxes = twinbench.tables.icdar13.ordered_corners([corners{:}]);
end

function values = numbers(tree, elements, name, whole, default)
    % An attribute of each element; with no DEFAULT it must be there.
    largest_index = 2^31 - 1;
    [values, present] = tree.numbers(elements, name);
    sound = ~isnan(values);
    wanted = 'a number';
    if whole
        sound = values == fix(values) & abs(values) <= largest_index;
        wanted = sprintf('a whole number within %d of 0', largest_index);
    end
    bad = find(~sound & (present | nargin < 5), 1);
    if ~isempty(bad)
        found = 'but it is missing';
        if present(bad)
            text = tree.attribute(elements(bad), name);
            found = ['not ''', text{1}(1:min(40, end)), ''''];
        end
        error('twinbench:icdar13:number', '%s: %s must be %s, %s.', ...
              tree.where(elements(bad)), name, wanted, found);
    end
    if nargin == 5
        default = default + zeros(size(values));
        values(~present) = default(~present);
    end
end
