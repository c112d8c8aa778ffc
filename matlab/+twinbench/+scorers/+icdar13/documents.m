classdef documents
    %DOCUMENTS Read the competition's XML, which is the same for both sides.

    methods (Static)

        function tables = read_documents(paths, task, run)
            %READ_DOCUMENTS Read the competition's XML, which is the same for truth and results.
            %   An empty path stands for a file with no tables. See also NEW_TABLES.

            [tree, file_of] = read_tree(paths, run);
            names = cellfun(@twinbench.formats.files.file_name, tree.sources, 'UniformOutput', false);
            note = @(code, found) twinbench.scorers.icdar13.layout.note_first(run, code, ...
                                                                      tree.document(found), names);
            elements = tree.descendants(sound_roots(tree, task, run), 'table');
            [regions, table_of] = tree.descendants(elements, 'region');
            note('no-region', elements(~ismember(1:numel(elements), table_of)));

            read = @(varargin) numbers(tree, run, varargin{:});
            page = read(regions, 'page', true);
            if strcmp(task, 'reg')
                boxes = tree.first_descendant(regions, 'bounding-box');
                bare = regions(boxes == 0);
                run.refuse_each(numel(bare), 'twinbench:icdar13:layout', ...
                                @(k) [tree.where(bare(k)), ': a region has no bounding-box.']);
                page = page(boxes > 0, 1);
                boxes = boxes(boxes > 0, 1);
                corners = [read(boxes, 'x1', false, NaN), read(boxes, 'y1', false, NaN), ...
                           read(boxes, 'x2', false, NaN), read(boxes, 'y2', false, NaN)];
                note('incomplete-boxes', boxes(any(isnan(corners), 2)));
                note('cell-boxes', boxes(ismember(tree.parent(boxes), tree.named('cell'))));
                kept = isfinite(page) & ~any(isinf(corners), 2);
                tables = twinbench.scorers.icdar13.layout.make_layout(paths, file_of(tree.document(boxes(kept))), ...
                                                             page(kept), corners(kept, :));
                return
            end
            % A table is on the page of its last region.
            last_page = inf(size(elements));
            last_page(table_of) = page;
            last_page(isinf(last_page)) = -2^31;
            file = file_of(tree.document(elements));
            tables = twinbench.scorers.icdar13.layout.make_layout(paths, file, last_page, zeros(0, 4));
            shift = [read(regions, 'row-increment', true, 0), read(regions, 'col-increment', true, 0)];
            [cells, region_of] = tree.descendants(regions, 'cell');
            top = read(cells, 'start-row', true);
            left = read(cells, 'start-col', true);
            spans = [top, left, read(cells, 'end-row', true, top), read(cells, 'end-col', true, left)] + ...
                shift(region_of, [1, 2, 1, 2]);
            kept = all(isfinite(spans), 2);
            tables.cell_span = spans(kept, :);
            tables.cell_table = table_of(region_of(kept, 1), 1);
            tables.cell_text = tree.texts(cells(kept, 1));
        end

    end
end

function [tree, file_of] = read_tree(paths, run)
    % The files that can be parsed, and their places in PATHS.
    usable = ~cellfun('isempty', paths);
    contents = cell(size(paths));
    for k = reshape(find(usable), 1, [])
        try
            contents{k} = twinbench.formats.xml.read_file(paths{k}, run);
        catch failure
            run.refuse_error(failure);
            usable(k) = false;
        end
    end
    try
        tree = twinbench.formats.XmlTree(paths(usable), contents(usable));
    catch
        % Only now is it worth parsing each by itself, to learn of every fault.
        for k = reshape(find(usable), 1, [])
            try
                twinbench.formats.xml.parse(contents{k}, paths{k});
            catch failure
                run.refuse_error(failure);
                usable(k) = false;
            end
        end
        tree = twinbench.formats.XmlTree(paths(usable), contents(usable));
    end
    file_of = twinbench.core.groups.where(usable);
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
    bad = find(~cellfun('isempty', faults));
    run.refuse_each(numel(bad), 'twinbench:icdar13:layout', ...
                    @(k) [tree.sources{bad(k)}, faults{bad(k)}]);
    kept = kept(cellfun('isempty', faults), 1);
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
    bad = find(~sound & (present | nargin < 6));
    run.refuse_each(numel(bad), 'twinbench:icdar13:number', ...
                    @(k) refusal(tree, elements(bad(k)), name, wanted));
    values(bad) = Inf;
    if nargin == 6
        default = default + zeros(size(values));
        values(~present) = default(~present);
    end
end

function message = refusal(tree, element, name, wanted)
    [text, present] = tree.attribute(element, name);
    found = 'but it is missing';
    if present
        found = ['not ''', text{1}(1:min(40, end)), ''''];
    end
    message = sprintf('%s: %s must be %s, %s.', tree.where(element), name, wanted, found);
end
