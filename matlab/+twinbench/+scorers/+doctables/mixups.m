classdef mixups
    %MIXUPS Note a prediction whose cells are right, but on other pages or in other places.

    methods (Static)

        function note_mixups(found, names, run)
            %NOTE_MIXUPS Try each reading of the catalog. A true table is hit if most of its texts are in
            %   place.
            [cells, true_count] = deal(found.cells, sum(found.counts(:, 1)));
            if ~(run.has('markup-compared') || run.options.split_spans)
                spanning = unique(cells.table(any(cells.spans > 1, 2)));
                is_flat = any(found.counts(:, 2)) && all(spanning <= true_count);
                run.note('no-spans', numel(spanning) * is_flat, @(k) names{found.page(spanning(k))});
            end

            % Shorter names first put page9 before page10.
            [~, lengths] = twinbench.formats.characters.code_points(names);
            [~, order] = sort(lengths);
            [~, page_rank] = sort(order);
            texts = struct('table', cells.table, 'page', page_rank(found.page(cells.table, 1), 1), ...
                           'place', cells.place, 'text', checksums(cells));
            truth = twinbench.core.groups.take(texts, texts.table <= true_count & texts.text > 0);
            pred = twinbench.core.groups.take(texts, texts.table > true_count & texts.text > 0);
            count_hits = @(pages, place) hit_count(truth, keys_of(pred, pages, place, numel(names)), ...
                                                   numel(names));
            given = count_hits(0, pred.place);
            if 3 * given > true_count
                return
            end
            readings = twinbench.core.values.as_cells(run.entry.data.readings)';
            hits = @(reading) hits_of(reading, pred.place, count_hits, given, numel(names));
            [best, counts] = twinbench.kit.mixups.best_reading([readings, readings], hits);
            if ~isempty(best)
                run.note('shifted-tables', counts(1), 'total', true_count, 'given', given, ...
                         'reading', best.reading, 'remedy', best.remedy);
            end
        end

    end
end

function hits = hits_of(reading, place, count_hits, given, page_count)
    if reading.transposed
        place = fliplr(place);
    end
    [pages, place] = deal(reading.shift(1), place + [reading.shift(2), reading.shift(3)]);
    hits = [count_hits(pages, place), given, count_hits(pages + floor(page_count / 2), place)];
end

function count = hit_count(truth, keys, page_count)
    is_hit = ismember(keys_of(truth, 0, truth.place, page_count), keys);
    count = nnz(twinbench.core.groups.sum_by(truth.table, 2 * is_hit - 1, max([truth.table; 0])) > 0);
end

function keys = keys_of(texts, pages, place, page_count)
    % Rows and columns wrap round, which is harmless where the texts must agree too.
    slot = (mod(texts.page + pages, page_count) * 64 + mod(place(:, 1), 64)) * 16 + mod(place(:, 2), 16);
    keys = slot * 2^22 + texts.text;
end

function sums = checksums(cells)
    % A number for the start of each cell's text, whatever its white space; 0 if it has none.
    [sum_prime, characters_used] = deal(4194301, 40);
    [own, index] = twinbench.core.groups.expand(cells.text_start, min(cells.text_count, characters_used));
    codes = double(cells.text(index, 1));
    [own, codes] = deal(own(codes > 32, 1), codes(codes > 32, 1));
    sums = twinbench.core.groups.sum_by(own, codes .* twinbench.core.groups.place_in_run(own).^3, ...
                                        numel(cells.table));
    sums = (mod(sums, sum_prime) + 1) .* (sums > 0);
end
