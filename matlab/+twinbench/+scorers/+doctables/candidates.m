classdef candidates
    %CANDIDATES Both sides' tables in the shape in which they are compared, and the pairs that could match.

    methods (Static)

        function found = find_candidates(data, run)
            %FIND_CANDIDATES Find the tables of both sides, and apply the limits.
            %   The true tables come first and then the predicted ones, each page after page. For them
            %   FOUND has page, written, trees and cells and, where markup is compared, cleaned,
            %   has_odd_span and is_unusual (the published tool may parse it otherwise).
            %
            %   For each page it has counts (of true and predicted tables), unread (predicted tables that
            %   are past a limit) and is_unsure (the published tool may find other tables). Its pairs join
            %   each true table with each predicted one of its page; is_past marks those too large to compare.
            truth = twinbench.scorers.doctables.finding.find_tables(data.truth, false, run.for_truth());
            pred = twinbench.scorers.doctables.finding.find_tables(data.pred, true, run);
            [names, page, true_count] = deal(data.truth.names, [truth.page; pred.page], numel(truth.page));
            counts = [twinbench.core.groups.sum_by(truth.page, 1, numel(names)), ...
                      twinbench.core.groups.sum_by(pred.page, 1, numel(names))];
            [~, left, right] = twinbench.kit.assignment.list_pairs(counts);
            [pairs, tables] = deal([left, right + true_count], (1:numel(page))');
            found = struct('page', page, 'written', {[truth.written; pred.written]}, 'counts', counts, ...
                           'unread', pred.unread, 'is_unsure', truth.is_unsure | pred.is_unsure, 'pairs', ...
                           pairs);

            if run.has('markup-compared')
                [found.cleaned, markup, ...
                 found.is_unusual] = twinbench.scorers.doctables.cleaning.clean(found.written);
                [roots, is_cell] = deal(markup.first(markup.named('table'), tables), markup.named('td'));
                found.trees = twinbench.kit.teds_pairs.trees_of_markup(markup, roots, is_cell);
                none_listed = twinbench.kit.html_cells.listed_cells(markup, {});
                found.cells = twinbench.kit.html_cells.lay_out(markup, none_listed, roots, false, false);
                limits = cell(0, 3);
                found.has_odd_span = markup.holds(roots, is_cell & any(isnan(markup.spans), 2));
                is_judged = tables > true_count | ~run.is_check;
                run.note('odd-spans', found.has_odd_span & is_judged, @(k) names{page(k)});
            else
                grids = twinbench.formats.raw_cells.joined({truth.cells, pred.cells}, ...
                                                           {tables, tables + true_count});
                [codes, lengths] = twinbench.formats.characters.code_points(grids.texts);
                found.cells = twinbench.kit.html_cells.make_cells(grids.table, grids.place, grids.spans, ...
                                                                  codes, ...
                                                                  lengths, numel(page));
                found.trees = twinbench.kit.teds_pairs.trees_of_cells(found.cells);
                limits = twinbench.kit.grits_pairs.limits(found.cells, pairs);
                found.has_odd_span = false(size(page));
            end

            limits = [limits; twinbench.kit.teds_pairs.limits(found.trees, pairs, true)];
            found.is_past = twinbench.kit.table_pairs.is_past(limits);
            pages = page(unique(pairs(found.is_past, 2)));
            template = ['The prediction for %s has a table that is too large to compare with a true ', ...
                        'one: the pair is past the limit cell_pairs, character_pairs or tree_steps. ', ...
                        'Look for output that repeats itself.'];
            run.set_aside('limit:pair', numel(pages), @(k) sprintf(template, names{pages(k)}));
        end

        function require_tables(found, data, run)
            %REQUIRE_TABLES Raise an error if there is nothing to take a mean of.
            if ~any(found.counts(:, 1))
                error('twinbench:doctables:noTruth', ...
                      ['The ground truth has no table. Texts are searched for HTML and pipe tables; ', ...
                       'under the protocol strict, also OTSL and LaTeX.']);
            elseif run.has('missing-pages-skipped') && ~any(found.counts(data.is_given, 1))
                error('twinbench:doctables:noMatch', ...
                      ['The prediction answers no page that has a true table, and the protocol ', ...
                       'published scores only those. Check the pages'' names, or use the protocol strict.']);
            end
        end

    end
end
