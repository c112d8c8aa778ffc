classdef scoring
    %SCORING Score each pair of tables by the similarity of their grids.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each pair its GriTS, precision and recall, by topology, content and any boxes.
            [parts, roots] = scores(data, run);
            content_of = @(part, quiet) getfield(scores(part, quiet), 'grits_con');
            twinbench.kit.html_notes.note_padding(data, parts.grits_con, content_of, run);
            detail = struct('data', data, 'roots', roots, 'is_whole', run.has('tables-stacked'), ...
                            'joins_rows', run.has('cells-outside-rows'));
            scored = struct('item', {data.names}, 'score', min(parts.grits_con, 1), 'parts', parts, ...
                            'detail', detail);
        end

        function metrics = reduce(sums, ~)
            %REDUCE The means over the true tables, and their number.
            metrics = twinbench.kit.html_scores.means(sums, part_names());
            further = [{'acc_con'}, location_names()];
            if any(isfield(sums, further))
                means = twinbench.kit.html_scores.means(sums, further(isfield(sums, further)));
                metrics = [metrics; means(~strcmp(means(:, 1), 'n_gt'), :)];
            end
        end

        function metrics = more_metrics(scored, ~)
            %MORE_METRICS Each table's own scores.
            keys = {'grits_top', 'grits_con', 'grits_loc'};
            metrics = twinbench.kit.html_scores.by_name(scored, keys(isfield(scored.parts, keys)));
        end

        function check(data, run)
            %CHECK Lay the cells out, which notes what the protocols read differently and applies the limits.
            make_cells(data, run);
            has_all_boxes(data, run);
        end

    end
end

function keys = part_names()
    keys = {'grits_top', 'precision_top', 'recall_top', 'grits_con', 'precision_con', 'recall_con'};
end

function keys = location_names()
    keys = {'grits_loc', 'precision_loc', 'recall_loc'};
end

function [parts, roots] = scores(data, run)
    % Each pair's values by key, and the tables that were compared.
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
    [roots, cells] = make_cells(data, run);
    % Every measure is taken, so that the notes can count the tables that a quirk changes.
    measures = {'union', 'enclosing', 'subsequence', 'blocks', 'unpopular_blocks'};
    has_boxes = has_all_boxes(data, run);
    if has_boxes
        measures = [measures, {'box_union', 'box_enclosing'}];
    end
    found = twinbench.kit.grits_pairs.sums(cells, by_pair(1:numel(roots)), measures, choice);
    noise = twinbench.kit.items.noise();
    crosses = abs(found.enclosing - found.union) > noise;
    if has_boxes
        crosses = crosses | abs(found.box_enclosing - found.box_union) > noise;
    end
    run.note('enclosing-box-iou', crosses);
    run.note('blocks-not-lcs', abs(found.blocks - found.subsequence) > noise);
    run.note('popular-characters', abs(found.unpopular_blocks - found.blocks) > noise);

    overlap = 'union';
    if run.has('enclosing-box-iou')
        overlap = 'enclosing';
    end
    if ~run.has('blocks-not-lcs')
        content = found.subsequence;
    elseif run.has('popular-characters')
        content = found.unpopular_blocks;
    else
        content = found.blocks;
    end
    keys = [part_names(), {'acc_con'}];
    by_content = rates(content, roots, cells);
    values = [rates(found.(overlap), roots, cells), by_content, by_content(:, 1) == 1];
    if has_boxes
        keys = [keys, location_names()];
        values = [values, rates(found.(['box_', overlap]), roots, cells)];
    end
    parts = cell2struct(num2cell(values, 1), keys, 2);
end

function answer = has_all_boxes(data, run)
    % Whether every table is a list of cells with all its boxes, which GriTS-Loc needs.
    answer = ~all(isnan(data.listed.boxes(:)));
    if answer
        has_table = twinbench.kit.html_tables.first_tables(data.markup, data.as_markdown) > 0;
        lacks_boxes = has_table & ~twinbench.kit.table_pairs.by_pair(data.listed.has_boxes, data.as_html);
        run.note('no-boxes', twinbench.kit.html_tables.either_side(lacks_boxes, run), data.names);
        answer = ~any(lacks_boxes(:));
    end
end

function [roots, cells] = make_cells(data, run)
    % Each text's first table, and its cells. A prediction that is too large has none.
    roots = find_roots(data, run);
    rules = {run.has('tables-stacked'), run.has('cells-outside-rows')};
    cells = twinbench.kit.html_cells.lay_out(data.markup, data.listed, roots, rules{:});
    slots = by_pair(prod(cells.shape, 2));
    limits = twinbench.kit.grits_pairs.limits(cells, by_pair(1:numel(roots)));
    is_past = twinbench.kit.html_tables.set_aside_past(data, limits, run);
    covered = twinbench.core.groups.sum_by(cells.table, prod(cells.spans, 2), numel(roots));
    is_uneven = twinbench.kit.html_tables.either_side(by_pair(covered) ~= slots, run);
    run.note('uneven-grids', is_uneven & ~is_past, data.names);
    has_loose = twinbench.kit.html_tables.either_side(by_pair(cells.has_loose), run);
    run.note('cells-outside-rows', has_loose & ~is_past, data.names);
    if any(is_past)
        roots(is_past, 2) = 0;
        cells = twinbench.kit.html_cells.lay_out(data.markup, data.listed, roots, rules{:});
    end
end

function roots = find_roots(data, run)
    % The published tool parses a text as XML, and takes its rows wherever they stand.
    markup = data.markup;
    documents = twinbench.kit.html_tables.chosen_documents(data, run);
    reads_otherwise = data.as_xml ~= data.as_html;
    run.note('read-as-xml', twinbench.kit.html_tables.either_side(reads_otherwise, run), data.names);
    if run.has('read-as-xml')
        documents(reads_otherwise) = data.as_xml(reads_otherwise);
    end
    roots = twinbench.kit.html_tables.first_tables(markup, documents);

    is_root = false(size(markup.name));
    is_root(roots(roots > 0)) = true;
    is_outside = markup.named('tr', 'td', 'th') & ~markup.enclosed(is_root);
    is_odd = markup.named('td', 'th') & ~all(markup.spans >= 1, 2);
    if ~run.has('tables-stacked')
        is_odd = is_odd & ~is_outside;
    end
    has_more = roots > 0 & markup.first(is_outside, documents) > 0;
    has_odd_span = roots > 0 & markup.first(is_odd, documents) > 0;
    run.note('tables-stacked', twinbench.kit.html_tables.either_side(has_more, run), data.names);
    run.note('odd-spans', twinbench.kit.html_tables.either_side(has_odd_span, run), data.names);
end

function values = rates(similarity, roots, cells)
    % GriTS, precision and recall. A share of no slots is 1, but without a table it is 0.
    slots = by_pair(prod(cells.shape, 2));
    shares = similarity ./ slots;
    shares(slots == 0) = 1;
    shares(any(roots == 0, 2), :) = 0;
    [recall, precision] = deal(shares(:, 1), shares(:, 2));
    values = [twinbench.kit.rates.f1(precision, recall), precision, recall];
end

function values = by_pair(by_table)
    values = reshape(by_table, 2, [])';
end
