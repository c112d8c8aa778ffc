function paths = write_icdar13(folder, results, task)
    %WRITE_ICDAR13 Write NAME-reg-result.xml or NAME-str-result.xml for each document.
    %   PATHS = twinbench.tables.write_icdar13(FOLDER, RESULTS) writes regions. RESULTS is a struct
    %   array with name, such as 'eu-001', and regions: n-by-5 rows [page, x1, y1, x2, y2]. Pages
    %   count from 1, and boxes are in points from the lower left.
    %
    %   PATHS = twinbench.tables.write_icdar13(FOLDER, RESULTS, 'str') writes structure. RESULTS
    %   then has name and tables: a struct array with page, spans as n-by-4 rows [start_row,
    %   start_col, end_row, end_col] (from 0 as in the files, inclusive), texts as a cell of n char
    %   rows and, if you have them, the cells' boxes as n-by-4 rows.
    %
    %   FOLDER is made if need be, and files of the same name are replaced. PATHS is a cell column.
    %   If any document is refused, none is written.
    %
    %   See also twinbench.tables.pixels_to_points, twinbench.evaluate.

    narginchk(2, 3);
    if nargin < 3
        task = 'reg';
    end
    [folder, results, task] = twinbench.core.values.plain_text(folder, results, task);
    if ~ischar(task) || ~any(strcmpi(task, {'reg', 'str'}))
        error('twinbench:options:value', 'The task must be reg or str, not %s.', ...
              twinbench.core.values.describe(task));
    end
    task = lower(task);
    [names, contents] = twinbench.scorers.icdar13.memory.document_names(results, 'The results', task);
    [paths, texts] = deal(cell(size(names)));
    for k = 1:numel(names)
        if ~isempty(regexp(names{k}, '^\.|[/\\:\x00-\x1f]', 'once'))
            error('twinbench:icdar13:content', ...
                  '''%s'' cannot be part of a file''s name. Use one such as ''eu-001''.', names{k});
        end
        paths{k} = fullfile(folder, [names{k}, '-', task, '-result.xml']);
        texts{k} = document_text(contents{k}, ['The result for ', names{k}], task);
    end
    cellfun(@twinbench.formats.output.write_whole, paths, texts);
end

function text = document_text(content, source, task)
    faults = twinbench.scorers.icdar13.Faults(1, false, twinbench.core.Run.of('icdar13'));
    layout = twinbench.scorers.icdar13.memory.read_memory({content}, {source}, task, faults);
    faults.report();
    if any(layout.page < 1)
        error('twinbench:icdar13:page', '%s: pages count from 1, not %d.', ...
              source, min(layout.page));
    end
    given = twinbench.core.values.as_cells(content);
    pieces = cell(size(layout.page));
    for k = 1:numel(pieces)
        if strcmp(task, 'reg')
            box = box_texts(layout.box(k, :));
            inside = sprintf('>\n      %s\n', box{1});
        else
            cells = layout.cell_table == k;
            inside = [' row-increment="0" col-increment="0">', newline, ...
                      cell_lines(layout.cell_span(cells, :), layout.cell_text(cells), given{k}, ...
                                 sprintf('%s, table %d', source, k))];
        end
        pieces{k} = sprintf(['  <table id="%d">\n    <region id="1" page="%d"%s', ...
                             '    </region>\n  </table>\n'], k, layout.page(k), inside);
    end
    text = [sprintf('<?xml version="1.0" encoding="UTF-8"?>\n<document>\n'), pieces{:}, ...
            sprintf('</document>\n')];
end

function text = cell_lines(spans, texts, given, source)
    count = size(spans, 1);
    boxes = repmat({''}, count, 1);
    if isfield(given, 'boxes') && ~isempty(given.boxes)
        wanted = 'boxes must have a row of finite numbers [x1, y1, x2, y2] for each span';
        values = twinbench.scorers.icdar13.memory.number_rows(given.boxes, 4, source, wanted);
        if size(values, 1) ~= count
            error('twinbench:icdar13:content', '%s: %s.', source, wanted);
        end
        boxes = box_texts(twinbench.scorers.icdar13.layout.ordered_corners(values));
    end
    text = '';
    if count > 0
        form = '      <cell id="%d" start-row="%d" start-col="%d" end-row="%d" end-col="%d">\n';
        tags = twinbench.scorers.icdar13.relations.split_lines(sprintf(form, [(1:count)', spans]'));
        pieces = [tags, boxes, repmat({'<content>'}, count, 1), escaped(texts, source), ...
                  repmat({['</content></cell>', newline]}, count, 1)]';
        text = [pieces{:}];
    end
end

function texts = escaped(texts, source)
    bytes = twinbench.core.interpreter.to_utf8([texts{:}, ' ']);
    points = typecast(unicode2native([texts{:}, ' '], 'UTF-32LE'), 'uint32');
    unfit = points(points < 9 | (points > 13 & points < 32) | points == 65534 | points == 65535);
    if ~isempty(unfit)
        error('twinbench:icdar13:content', ...
              '%s: XML cannot hold the character U+%04X. Remove it.', source, unfit(1));
    end
    % XML cannot hold VT or FF either, but to the score they are blanks like any other.
    escapes = {'&', '<', '>', char(11), char(12); '&amp;', '&lt;', '&gt;', ' ', ' '};
    for escape = escapes(:, ismember(double([escapes{1, :}]), bytes))
        texts = strrep(texts, escape{:});
    end
end

function texts = box_texts(boxes)
    % 15 digits read best, but some numbers need 17 to come back the same.
    values = reshape(boxes', 1, []);
    digits = 15 + 2 * (sscanf(sprintf('%.15g ', values), '%f')' ~= values);
    form = '<bounding-box x1="%.*g" y1="%.*g" x2="%.*g" y2="%.*g"/>\n';
    texts = twinbench.scorers.icdar13.relations.split_lines(sprintf(form, [digits; values]));
end
