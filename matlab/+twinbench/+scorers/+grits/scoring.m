classdef scoring
    %SCORING Score each pair of tables by the similarity of their grids.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each pair its GriTS, precision and recall, by topology and by content.
            [parts, roots] = scores(data, run);
            content_of = @(part, quiet) getfield(scores(part, quiet), 'grits_con');
            twinbench.kit.html_notes.note_padding(data, parts.grits_con, content_of, run);
            detail = struct('data', data, 'roots', roots, 'is_whole', run.has('tables-stacked'));
            scored = struct('item', {data.names}, 'score', min(parts.grits_con, 1), 'parts', parts, ...
                            'detail', detail);
        end

        function metrics = reduce(sums, ~)
            %REDUCE The means over the true tables, and their number.
            metrics = twinbench.kit.html_scores.means(sums, part_names());
        end

        function metrics = more_metrics(scored, ~)
            %MORE_METRICS Each table's own scores.
            metrics = twinbench.kit.html_scores.by_name(scored, {'grits_top', 'grits_con'});
        end

        function check(data, run)
            %CHECK Lay the cells out, which notes what the protocols read differently and applies the limits.
            make_cells(data, run);
        end

    end
end

function keys = part_names()
    keys = {'grits_top', 'precision_top', 'recall_top', 'grits_con', 'precision_con', 'recall_con'};
end

function [parts, roots] = scores(data, run)
    % Each pair's values by key, and the tables that were compared.
    choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                         'threads', run.options.threads});
    [roots, cells] = make_cells(data, run);
    % Every measure is taken, so that the notes can count the tables that a quirk changes.
    measures = {'union', 'enclosing', 'subsequence', 'blocks', 'unpopular_blocks'};
    found = twinbench.kit.grits_pairs.sums(cells, by_pair(1:numel(roots)), measures, choice);
    noise = twinbench.kit.items.noise();
    run.note('enclosing-box-iou', abs(found.enclosing - found.union) > noise);
    run.note('blocks-not-lcs', abs(found.blocks - found.subsequence) > noise);
    run.note('popular-characters', abs(found.unpopular_blocks - found.blocks) > noise);

    topology = found.union;
    if run.has('enclosing-box-iou')
        topology = found.enclosing;
    end
    if ~run.has('blocks-not-lcs')
        content = found.subsequence;
    elseif run.has('popular-characters')
        content = found.unpopular_blocks;
    else
        content = found.blocks;
    end
    values = [rates(topology, roots, cells), rates(content, roots, cells)];
    parts = cell2struct(num2cell(values, 1), part_names(), 2);
end

function [roots, cells] = make_cells(data, run)
    % Each text's first table, and its cells. A prediction that is too large has none.
    [markup, roots, is_whole] = deal(data.markup, find_roots(data, run), run.has('tables-stacked'));
    cells = twinbench.kit.html_cells.lay_out(markup, roots, is_whole);
    slots = by_pair(prod(cells.shape, 2));
    limits = twinbench.kit.grits_pairs.limits(cells, by_pair(1:numel(roots)));
    is_past = twinbench.kit.html_tables.set_aside_past(data, limits, run);
    covered = twinbench.core.groups.sum_by(cells.table, prod(cells.spans, 2), numel(roots));
    is_uneven = twinbench.kit.html_tables.either_side(by_pair(covered) ~= slots, run);
    run.note('uneven-grids', is_uneven & ~is_past, data.names);
    if any(is_past)
        roots(is_past, 2) = 0;
        cells = twinbench.kit.html_cells.lay_out(markup, roots, is_whole);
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
