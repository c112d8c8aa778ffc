classdef drawing
    %DRAWING Draw the part of a document that shows a cause: a page of regions, or two grids.

    methods (Static)

        function drawn = draw_document(scored, blame, document, name, run)
            %DRAW_DOCUMENT Draw around the table with this cause that has the most wrong items.
            [detail, tables, places] = deal(scored.detail, blame.tables, [blame.true_row; blame.pred_row]);
            is_own = [tables.true_unit; tables.pred_unit] == document;
            has_cause = is_own & strcmp([tables.truth; tables.pred], name);
            kind = max([find(strcmp(twinbench.kit.grid_faults.kinds(), name)), 0]);
            if kind > 0
                has_cause(blame.compared.truth) = blame.compared.faults.has(:, kind);
                has_cause = has_cause & is_own;
            end
            % A quirk marks no table, but it acts on the true ones.
            choices = [has_cause, is_own & (1:numel(places))' <= numel(tables.truth), is_own];
            [~, first] = max(any(choices, 1));
            chosen = twinbench.core.groups.where(choices(:, first));
            wrong = wrong_items(detail);
            [~, best] = max(wrong(places(chosen, 1), 1));
            [worst, page] = deal(chosen(best), 1);
            if ~isempty(worst)
                page = blame.both.page(places(worst));
            end
            is_here = is_own & blame.both.page(places, 1) == page;
            if strcmp(run.options.task, 'reg')
                drawn = draw_page(scored, blame, document, name, page, is_here);
            else
                is_shown = has_cause & is_here & any(strcmp(name, {'split tables', 'merged tables'}));
                is_shown(worst) = true;
                drawn = draw_grids(detail, blame, is_shown, kind, run);
                opening = twinbench.kit.region_causes.describe(tables, tables.true_unit == document, ...
                                                               tables.pred_unit == document, '', ...
                                                               scored.score(document));
                drawn.caption = [opening, drawn.caption];
                if nnz(is_shown) == 1
                    drawn.caption = sprintf('%s Wrong relations: %d.', drawn.caption, wrong(places(worst)));
                end
            end
            drawn.item = detail.data.truth.documents{document};
        end

    end
end

function wrong = wrong_items(detail)
    % The missed and false items of the match that each true or predicted table is in.
    [outcomes, count] = deal(detail.outcomes, numel(detail.data.truth.layout.file));
    wrong = zeros(count + numel(detail.data.pred.file), 1);
    lost = outcomes.gt + outcomes.detected - 2 * outcomes.correct;
    wrong(nonzeros(outcomes.truth)) = lost(outcomes.truth > 0);
    wrong(nonzeros(outcomes.pred) + count) = lost(outcomes.pred > 0);
end

function drawn = draw_page(scored, blame, document, name, number, is_here)
    [tables, count] = deal(blame.tables, numel(blame.true_row));
    page = scored.detail.data.truth.pages{document}(number);
    drawn.size = twinbench.scorers.icdar13.layout.displayed_size(page);
    top = drawn.size(2);
    [truth, pred] = deal(is_here(1:count, 1), is_here(count + 1:end, 1));
    [true_marks, pred_marks] = twinbench.kit.region_causes.in_focus(tables.truth(truth, 1), ...
                                                                    tables.pred(pred, 1), name);
    boxes = blame.both.box .* [1, -1, 1, -1] + [0, top, 0, top];
    regions = @(role, places, marks) twinbench.kit.region_causes.box_layers(role, boxes(places, :), marks, ...
                                                                            repmat({''}, size(marks)));
    dots = [page.x(:), top - page.y(:)];
    glyphs = twinbench.kit.drawings.layer('context', 'points', dots, ones(numel(page.x), 1), {}, true);
    drawn.layers = [glyphs, regions('truth', blame.true_row(truth, 1), true_marks), ...
                    regions('prediction', blame.pred_row(pred, 1), pred_marks)];
    outcome = twinbench.kit.region_causes.describe(tables, truth, pred, name, scored.score(document));
    drawn.caption = sprintf('Page %d. %s', number, outcome);
    elsewhere = nnz(tables.pred_unit == document);
    if ~any(pred) && elsewhere > 0
        drawn.caption = sprintf('%s Other pages have %s.', drawn.caption, ...
                                twinbench.core.grammar.counted(elsewhere, 'predicted region'));
    end
end

function drawn = draw_grids(detail, blame, is_shown, kind, run)
    % Set the marked tables and their partners side by side; several go below each other.
    [partner, count] = deal(blame.tables.partner, numel(blame.true_row));
    [truth, pred] = deal(is_shown(1:count, 1), is_shown(count + 1:end, 1));
    truth(ismember(partner, find(pred))) = true;
    pred(nonzeros(partner(truth))) = true;
    [true_rows, pred_rows] = deal(blame.true_row(truth, 1), blame.pred_row(pred, 1));
    made = twinbench.scorers.icdar13.grids.make_grids(blame.both, [true_rows; pred_rows], run);
    side = [1 + 0 * true_rows; 2 + 0 * pred_rows];
    gathered = @(cells) twinbench.kit.grid_faults.gathered(cells, (1:numel(side))', side, 2);
    faults = twinbench.scorers.icdar13.grids.compare_grids(gathered(made.cells), run);
    faults.cells = gathered(twinbench.scorers.icdar13.grids.as_given(made));
    drawn = twinbench.kit.grid_drawings.grids_of(faults, kind, {});
    numbers = [detail.data.truth.layout.number; detail.data.pred.number];
    shown = sprintf(' Shown: %s and %s.', called('true table', true_rows, numbers, blame.both.page), ...
                    called('result', pred_rows, numbers, blame.both.page));
    drawn.caption = [shown, drawn.caption];
end

function text = called(noun, places, numbers, pages)
    text = ['no ', noun];
    if ~isempty(places)
        listed = strjoin(arrayfun(@(k) sprintf('%d', numbers(k)), places', 'UniformOutput', false), ', ');
        noun = [noun, repmat('s', 1, numel(places) > 1)];
        text = sprintf('%s %s (page %d)', noun, listed, max(pages(places(1)), 0));
    end
end
