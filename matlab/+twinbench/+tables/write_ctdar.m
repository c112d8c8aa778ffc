function paths = write_ctdar(folder, pages)
    %WRITE_CTDAR Write cTDaR result files.
    %   PATHS = twinbench.tables.write_ctdar(FOLDER, PAGES) writes NAME.xml for each page,
    %   replacing a file of that name. Nothing is written unless every page is sound.
    %
    %   PAGES is a struct array with the fields name and tables. Its tables are n-by-4 boxes
    %   [x1 y1 x2 y2], or a cell of k-by-2 outlines with rows [x y], or a struct array with:
    %
    %       outline   the table's box or outline
    %       cells     n-by-4 boxes, or a cell of outlines
    %       spans     n-by-4 [start-row start-col end-row end-col], inclusive; n-by-2 if no cell
    %                 spans
    %
    %   Numbers keep the files' convention: rows and columns count from 0, and coordinates are
    %   image pixels from the top left. Coordinates are rounded to whole pixels, which the
    %   published tool needs.
    %
    %   See also twinbench.evaluate.

    folder = twinbench.core.values.plain_text(folder);
    if nargin < 2 || ~ischar(folder)
        error('twinbench:evaluate:usage', 'Call twinbench.tables.write_ctdar(folder, pages).');
    end
    pages = twinbench.core.values.plain_text(pages);
    [names, contents] = twinbench.scorers.ctdar.memory.page_names(pages);
    for k = 1:numel(names)
        name = names{k};
        if isempty(name) || name(1) == '.' || any(ismember(name, ['/\:', char(0:31)]))
            error('twinbench:ctdar:pages', ...
                  '''%s'' cannot name a result file. Give the page''s name, with no folder.', name);
        end
    end
    layout = twinbench.scorers.ctdar.memory.read_memory(contents, names, true, ...
                                                        twinbench.core.Run.of('ctdar'));

    tables = point_texts(layout.tables);
    cells = [num2cell(layout.spans), point_texts(layout.cells)]';
    counts = twinbench.core.groups.sum_by(layout.cell_table, 1, numel(tables));
    before = cumsum(counts) - counts;
    form = ['    <cell start-row="%d" start-col="%d" end-row="%d" end-col="%d">', ...
            '<Coords points="%s"/></cell>\n'];
    for k = 1:numel(tables)
        body = '';
        if counts(k) > 0
            body = sprintf(form, cells{:, before(k) + (1:counts(k))});
        end
        tables{k} = [sprintf('  <table>\n    <Coords points="%s"/>\n', tables{k}), body, ...
                     '  </table>', newline];
    end

    paths = cellfun(@(name) fullfile(folder, [name, '.xml']), names, 'UniformOutput', false);
    for k = 1:numel(names)
        escaped = regexprep(names{k}, {'&', '<', '>', '"'}, {'&amp;', '&lt;', '&gt;', '&quot;'});
        head = sprintf('<?xml version="1.0" encoding="UTF-8"?>\n<document filename="%s">\n', ...
                       escaped);
        twinbench.formats.output.write_whole(paths{k}, [head, tables{layout.table_page == k}, ...
                                                        '</document>', newline]);
    end
end

function texts = point_texts(outlines)
    texts = cell(0, 1);
    if ~isempty(outlines.count)
        text = sprintf('%d,%d ', floor(outlines.points' + 0.5));
        gaps = find(text == ' ');
        ends = gaps(cumsum(outlines.count));
        text(ends) = [];
        texts = mat2cell(text, 1, diff([0, ends]) - 1)';
    end
end
