classdef drawing
    %DRAWING Draw the tables of a page that one cause is about.

    methods (Static)

        function drawn = draw(detail, judged, weighed, row, name)
            %DRAW Draw one of the JUDGED rows. The pieces of a table go below each other.
            [page, kind] = deal(judged.page(row), strcmp(name, twinbench.kit.grid_faults.kinds()));
            if any(kind)
                drawn = twinbench.kit.table_causes.draw_pair(weighed.judge, judged.tables(row, :), name, ...
                                                             judged.teds(row, 1), weighed.mended(row, kind));
            else
                tables = sort(judged.tables([row; find(weighed.host == row)], :), 1);
                drawn = whole_tables(detail, tables, weighed, page, name);
            end
            if strcmp(name, 'missed tables')
                answer = answer_of(detail, page, drawn);
                if ~isempty(answer)
                    drawn.facts = {'answer', twinbench.kit.table_causes.quoted(answer)};
                end
            end
            drawn.item = detail.data.truth.names{page};
        end

    end
end

function drawn = whole_tables(detail, tables, weighed, page, name)
    [found, count] = deal(detail.found, size(tables, 1));
    cells = twinbench.kit.grid_faults.gathered(found.cells, tables(:), ceil((1:2 * count)' / count), 2);
    faults = twinbench.kit.grid_faults.find_faults(cells, true, weighed.choice);
    drawn = twinbench.kit.grid_drawings.grids_of(faults, 0, {});
    counts = sprintf('The page has %d true and %d predicted.', ...
                     found.counts(page, :) + [0, found.unread(page)]);
    if ~any(tables(:))
        caption = 'A predicted table is too large to read.';
    elseif ~detail.data.answered(page)
        caption = 'The page has no usable answer.';
    elseif strcmp(name, 'missed tables')
        caption = ['No table answers this one. ', counts];
    elseif strcmp(name, 'invented tables')
        caption = ['This table answers no true one. ', counts];
    elseif strcmp(name, 'split tables')
        caption = sprintf('One true table is predicted as %d, stacked here.', count);
    elseif strcmp(name, 'merged tables')
        caption = sprintf('%d true tables, stacked here, are predicted as one.', count);
    else
        caption = 'The pair is too large to compare, or has an odd span or odd markup.';
    end
    drawn.caption = [caption, drawn.caption];
end

function answer = answer_of(detail, page, drawn)
    % The page's predicted text, from where a text of the missed table stands in it.
    [cells_sought, shortest_sought] = deal(20, 5);
    items = detail.data.pred.items(detail.data.pred.page == page);
    items = items(cellfun(@(item) isfield(item, 'text'), items));
    texts = cellfun(@(item) item.text, items, 'UniformOutput', false);
    answer = ['', texts{:}];
    if isempty(drawn.grids)
        return
    end
    sought = regexprep(drawn.grids.text(1:min(end, cells_sought)), '^ +| +$', '');
    [~, lengths] = twinbench.formats.characters.code_points(sought);
    for k = twinbench.core.groups.where(lengths >= shortest_sought)'
        places = strfind(answer, sought{k});
        if ~isempty(places)
            answer = answer(places(1):end);
            return
        end
    end
end
