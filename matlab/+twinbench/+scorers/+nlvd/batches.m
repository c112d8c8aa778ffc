classdef batches
    %BATCHES Query lines as the readers of files and of memory hand them over.
    %   A batch holds consecutive lines, of which the first may belong to an earlier batch's block.
    %   It has a row for each in is_header, ids and box_count; scores, one for each box; and rows_of,
    %   a function from the lines' indexes to their n-by-5 rows.

    methods (Static)

        function id = no_id()
            %NO_ID What stands in place of an image id or a text id that cannot be read.
            id = -1;
        end

        function values = wrong_rows(scores)
            %WRONG_ROWS The rows that stand for boxes that were set aside, and that match nothing.
            %   Dropping a wrong box would raise the score. For the same reason, a box whose score is NaN
            %   outranks all others.
            top_score = 1e308;
            scores(isnan(scores) | scores == Inf) = top_score;
            scores(scores == -Inf) = -top_score;
            values = [repmat(nowhere(), numel(scores), 1), scores(:)];
        end

        function marked = are_set_aside(boxes)
            %ARE_SET_ASIDE Mark the n-by-4 BOXES that WRONG_ROWS made.
            marked = all(boxes == nowhere(), 2);
        end

        function values = rows_in_table(table, count, lines)
            %ROWS_IN_TABLE Some LINES of a table in which each line has COUNT rows.
            starts = twinbench.core.groups.starts_of(count);
            [~, row] = twinbench.core.groups.expand(starts(lines), count(lines));
            values = table(row, :);
        end

    end
end

function box = nowhere()
    % It ends before it starts, so it overlaps nothing.
    box = [0, 0, -1, -1];
end
