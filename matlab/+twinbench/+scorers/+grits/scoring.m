classdef scoring
    %SCORING Score each pair of tables by the similarity of their grids.

    methods (Static)

        function scored = score(data, run)
            %SCORE Give each pair its GriTS, precision and recall, by topology and by content.
            choice = twinbench.kernels.backends.choose('edits', {'backend', run.options.backend, ...
                                                                 'threads', run.options.threads});
            [roots, cells] = make_cells(data, run);
            % Every measure is taken, so that the notes can count the tables that a quirk changes.
            found = twinbench.scorers.grits.grids.similarities(cells, choice);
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
            scored = struct('item', {data.names}, 'score', min(parts.grits_con, 1), 'parts', parts, ...
                            'detail', struct('data', data, 'roots', roots));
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
            %CHECK Lay the cells out, which notes Markdown and odd spans, and applies the limits.
            make_cells(data, run);
        end

    end
end

function keys = part_names()
    keys = {'grits_top', 'precision_top', 'recall_top', 'grits_con', 'precision_con', 'recall_con'};
end

function [roots, cells] = make_cells(data, run)
    % Each text's first table and their cells. Pairs that are too large to compare are refused.
    markup = data.markup;
    documents = twinbench.kit.html_tables.chosen_documents(data, run);
    roots = twinbench.kit.html_tables.first_tables(markup, documents);
    is_odd = markup.named('td', 'th') & ~all(markup.spans >= 1, 2);
    has_odd_span = markup.holds(roots, is_odd);
    run.note('odd-spans', twinbench.kit.html_tables.either_side(has_odd_span, run), data.names);
    cells = twinbench.kit.html_cells.lay_out(markup, roots);
    most = twinbench.core.catalog.limit('grid_slots');
    twinbench.kit.html_tables.refuse_past(data, max(by_pair(cells.slots), [], 2), 'grid_slots', most, run);
    characters = twinbench.core.groups.sum_by(cells.table, cells.text_count, numel(roots));
    slots = prod(cells.shape, 2);
    twinbench.kit.html_tables.refuse_large(data, by_pair(slots), by_pair(characters), run);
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
