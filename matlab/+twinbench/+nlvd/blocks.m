classdef blocks
    %BLOCKS Check one image's detections and turn them into a block of the result file.

    methods (Static)

        function [ids, scores, block] = format_block(image, text_ids, tables)
            %FORMAT_BLOCK Check one image's detections and turn them into a block of the result file.
            %   TABLES is a cell parallel to TEXT_IDS of n x 5 matrices. IDS and SCORES are columns.
            ids = twinbench.scorers.nlvd.ids.as_ids(text_ids);
            limit = twinbench.scorers.nlvd.ids.id_limit();
            bad = find(~(ids < limit), 1);
            if ~isempty(bad)
                refuse('textId', image, sprintf('at position %d', bad), ...
                       sprintf('an id must be a whole number from 0 to %d', limit - 1));
            end
            if ~iscell(tables) || numel(tables) ~= numel(ids)
                error('twinbench:nlvd:resultCount', ...
                      ['Image %d: boxes_and_scores must be a cell with one entry for each text id ', ...
                       '(%d in all). Nothing was written.'], image, numel(ids));
            end
            block = sprintf('%d:\n', image);
            scores = zeros(0, 1);
            if isempty(ids)
                return
            end
            [boxes, counts] = checked_boxes(image, ids, tables(:));
            scores = boxes(:, 5);

            % Format every box in one call, then cut the text into the queries' shares.
            text = char(zeros(1, 0));
            if ~isempty(boxes)
                % Adding 0 turns -0 into 0.
                text = sprintf(' [%.0f, %.0f, %.0f, %.0f, %.6f]', [fix(boxes(:, 1:4)) + 0, boxes(:, 5)]');
            end
            box_ends = [0, find(text == ']')];
            heads = sprintf('\t%d:', ids);
            pieces = [mat2cell(heads, 1, diff([0, find(heads == ':')]))
                      mat2cell(text, 1, diff(box_ends(1 + [0, cumsum(counts)'])))
                      repmat({newline()}, 1, numel(ids))];
            block = [block, pieces{:}];
        end

    end
end

function [boxes, counts] = checked_boxes(image, ids, tables)
    counts = cellfun('size', tables, 1);
    is_table = cellfun(@isnumeric, tables) & cellfun('isreal', tables) & ...
        cellfun('ndims', tables) == 2 & cellfun('size', tables, 2) == 5;
    bad = find(counts > 0 & ~is_table, 1);
    if ~isempty(bad)
        refuse('boxShape', image, sprintf('%d', ids(bad)), ...
               sprintf(['expected n x 5 numbers [y1, x1, y2, x2, score], but got size %s ', ...
                        'and class %s'], mat2str(size(tables{bad})), class(tables{bad})));
    end

    % Joining first would round every matrix to the narrowest class among them.
    tables = cellfun(@double, tables(counts > 0), 'UniformOutput', false);
    boxes = full(vertcat(zeros(0, 5), tables{:}));
    bad = find(~(all(abs(boxes(:, 1:4)) < 1e15, 2) & isfinite(boxes(:, 5))), 1);
    if ~isempty(bad)
        refuse('boxValue', image, sprintf('%d', ids(find(cumsum(counts) >= bad, 1))), ...
               'a box holds NaN, infinity or a coordinate of 1e15 or more');
    end
end

function refuse(cause, image, text_id, problem)
    error(['twinbench:nlvd:', cause], 'Image %d, text id %s: %s. Nothing was written.', ...
          image, text_id, problem);
end
