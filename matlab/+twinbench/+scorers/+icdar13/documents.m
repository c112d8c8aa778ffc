classdef documents
    %DOCUMENTS Read the competition's XML, which is the same for both sides.

    methods (Static)

        function layout = read_documents(listing, chosen, task, faults, run)
            %READ_DOCUMENTS The tables of the CHOSEN rows of a listing. 0 stands for a file with no tables.
            sources = [{''}; listing.sources];
            names = [{''}; listing.names];
            files = struct('faults', faults, 'run', run, 'names', {names(chosen + 1, 1)});
            files.tree = read_tree(listing, chosen, sources(chosen + 1, 1), faults, run);
            tree = files.tree;
            tables = tree.descendants(sound_roots(files, task), 'table');
            [regions, table_of] = tree.descendants(tables, 'region');
            note(files, 'no-region', tables(~ismember(1:numel(tables), table_of)));
            if strcmp(task, 'reg')
                [page, corners] = read_regions(files, regions);
                file = tree.document(regions);
                layout = twinbench.scorers.icdar13.layout.make_layout(tree.sources, file, page, corners);
                return
            end
            % A table is on the page of its last region.
            pages = numbers(files, regions, 'page', true);
            page = inf(size(tables));
            page(table_of) = pages;
            note(files, 'several-pages', tables(unique(table_of(pages ~= page(table_of, 1)))));
            page(isinf(page)) = -2^31;
            layout = twinbench.scorers.icdar13.layout.make_layout(tree.sources, tree.document(tables), ...
                                                                  page, zeros(0, 4));
            [region_of, layout.cell_span, layout.cell_text] = read_cells(files, regions);
            layout.cell_table = table_of(region_of, 1);
        end

    end
end

function [page, corners] = read_regions(files, regions)
    % Each region's page, and the corners of its first bounding-box element; NaN if it is faulty.
    tree = files.tree;
    page = numbers(files, regions, 'page', true);
    boxes = tree.first_descendant(regions, 'bounding-box');
    boxed = boxes > 0;
    reason = ': a region has no bounding-box. Give it one, with x1, y1, x2 and y2.';
    files.faults.add('icdar13:layout', ~boxed, tree.document(regions), @(k) [tree.where(regions(k)), reason]);
    boxes = boxes(boxed, 1);
    corners = inf(numel(regions), 4);
    names = {'x1', 'y1', 'x2', 'y2'};
    for k = 1:4
        corners(boxed, k) = numbers(files, boxes, names{k}, false, NaN);
    end
    note(files, 'incomplete-boxes', regions(any(isnan(corners), 2)));
    note(files, 'cell-boxes', boxes(ismember(tree.parent(boxes), tree.named('cell'))));
    [~, owner] = tree.children(regions, 'bounding-box');
    note(files, 'more-boxes', regions(twinbench.core.groups.sum_by(owner, 1, numel(regions)) > 1));
    corners(isinf(page) | any(isinf(corners), 2), :) = NaN;
    page(isinf(page)) = 1;
end

function [region_of, spans, texts] = read_cells(files, regions)
    % Each sound cell's region, its span with that region's increments added, and its text.
    tree = files.tree;
    whole = @(elements, name, varargin) numbers(files, elements, name, true, varargin{:});
    shift = [whole(regions, 'row-increment', 0), whole(regions, 'col-increment', 0)];
    [cells, region_of] = tree.descendants(regions, 'cell');
    top = whole(cells, 'start-row');
    left = whole(cells, 'start-col');
    spans = [top, left, whole(cells, 'end-row', top), whole(cells, 'end-col', left)] + ...
        shift(region_of, [1, 2, 1, 2]);
    note(files, 'misnamed-ends', cells(twinbench.kit.xml_cells.misnamed_ends(tree, cells)));
    kept = all(isfinite(spans), 2);
    [region_of, spans, texts] = deal(region_of(kept, 1), spans(kept, :), tree.texts(cells(kept, 1)));
end

function note(files, code, elements)
    files.run.note(code, numel(elements), @(~) files.names{files.tree.document(elements(1))});
end

function tree = read_tree(listing, chosen, sources, faults, run)
    parsed = cell(size(chosen));
    advance = twinbench.core.progress.start('Reading tables', nnz(chosen));
    for k = reshape(find(chosen), 1, [])
        try
            bytes = twinbench.formats.listings.read_listed(listing, chosen(k), run);
            parsed{k} = twinbench.formats.xml.parse_xml(bytes, sources{k});
        catch failure
            faults.add_error(failure, k, sources{k});
        end
        advance(1);
    end
    tree = twinbench.formats.XmlTree(sources, parsed);
end

function kept = sound_roots(files, task)
    % The roots of the files in which every element has its proper parent.
    tree = files.tree;
    count = @(some) twinbench.core.groups.sum_by(tree.document(some), 1, numel(tree.sources));
    reasons = repmat({''}, numel(tree.sources), 1);
    kept = tree.roots();
    known = count([tree.named('table'); intersect(kept, tree.named('document'))]) > 0;
    reasons(~known) = {[' has no document or table element, so it is not an ICDAR 2013 file. Write it ', ...
                        'with write_icdar13.']};
    names = {'table', 'region', 'cell'};
    elements = kept;
    for name = names(1:2 + strcmp(task, 'str'))
        elements = tree.descendants(elements, name{1});
        wrong = count(elements) ~= count(tree.named(name{1})) & cellfun('isempty', reasons);
        reasons(wrong) = {[': a ', name{1}, ' element is out of place. The nesting must be ', ...
                           'document, table, region, and then bounding-box or cell.']};
    end
    file = tree.document(kept, 1);
    is_sound = cellfun('isempty', reasons(file, 1));
    files.faults.add('icdar13:layout', ~is_sound, file, @(k) [tree.sources{file(k)}, reasons{file(k)}]);
    kept = kept(is_sound, 1);
end

function values = numbers(files, elements, name, whole, default)
    % An attribute of each element, or Inf if faulty. With no DEFAULT it is needed.
    largest_index = 2^31 - 1;
    tree = files.tree;
    [values, present] = tree.numbers(elements, name);
    sound = ~isnan(values);
    wanted = 'a number';
    if whole
        sound = values == fix(values) & abs(values) <= largest_index;
        wanted = sprintf('a whole number within %d of 0', largest_index);
    end
    faulty = ~sound & (present | nargin < 5);
    files.faults.add('icdar13:number', faulty, tree.document(elements, 1), ...
                     @(k) number_message(tree, elements(k), name, wanted));
    values(faulty) = Inf;
    if nargin == 5
        default = default + zeros(size(values));
        values(~present) = default(~present);
    end
end

function message = number_message(tree, element, name, wanted)
    [text, present] = tree.attribute(element, name);
    found = 'but it is missing';
    if present
        found = ['not ''', regexp(text{1}, '^.{0,40}', 'match', 'once'), ''''];
    end
    message = sprintf('%s: %s must be %s, %s.', tree.where(element), name, wanted, found);
end
