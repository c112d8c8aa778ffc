classdef memory
    %MEMORY Tables given in memory, by document, as evaluate and write_icdar13 take them.

    methods (Static)

        function [names, contents] = document_names(given, role, task)
            %DOCUMENT_NAMES The names in a struct array of documents, and their regions or tables.
            %   Both are cell columns. Anything else is refused.
            field = 'regions';
            if strcmp(task, 'str')
                field = 'tables';
            end
            sound = isstruct(given) && all(isfield(given, {'name', field}));
            if sound
                names = reshape({given.name}, [], 1);
                contents = reshape({given.(field)}, [], 1);
                sound = iscellstr(names) && all(cellfun('size', names, 1) == 1) && ...
                    numel(unique(names)) == numel(names);
            end
            if ~sound
                error('twinbench:icdar13:content', ...
                      ['%s: for the task %s it must be a struct array with the fields name and %s, ', ...
                       'and one element for each document.'], role, task, field);
            end
        end

        function layout = read_memory(contents, sources, task, faults)
            %READ_MEMORY The regions or tables of each document as one file.
            if strcmp(task, 'reg')
                layout = read_regions(contents, sources, faults);
            else
                layout = read_structures(contents, sources, faults);
            end
        end

        function values = number_rows(value, width, source, wanted)
            %NUMBER_ROWS An n-by-WIDTH matrix of finite numbers, or an error.
            values = as_rows(value, width, source, wanted);
            if ~all(isfinite(values(:)))
                refuse(source, wanted);
            end
        end

    end
end

function values = as_rows(value, width, source, wanted)
    if isempty(value) && ~ischar(value)
        value = zeros(0, width);
    end
    if ~(isnumeric(value) && isreal(value) && ismatrix(value) && size(value, 2) == width)
        refuse(source, wanted);
    end
    values = full(double(value));
end

function marked = is_index(values)
    largest_index = 2^31 - 1;
    marked = values == fix(values) & abs(values) <= largest_index;
end

function layout = read_regions(contents, sources, faults)
    wanted = 'regions must be rows of finite numbers [page, x1, y1, x2, y2], with a whole page';
    for k = 1:numel(contents)
        try
            contents{k} = as_rows(contents{k}, 5, sources{k}, wanted);
        catch failure
            faults.add_error(failure, k, sources{k});
            contents{k} = zeros(0, 5);
        end
    end
    values = vertcat(contents{:});
    [file, row] = twinbench.core.groups.expand(ones(size(contents)), cellfun('size', contents, 1));
    has_page = is_index(values(:, 1));
    faulty = ~(has_page & all(isfinite(values), 2));
    faults.add('icdar13:content', faulty, file, ...
               @(k) sprintf('%s, row %d: %s.', sources{file(k)}, row(k), wanted));
    values(faulty, 2:5) = NaN;
    values(~has_page, 1) = 1;
    layout = twinbench.scorers.icdar13.layout.make_layout(sources, file, values(:, 1), values(:, 2:5));
end

function layout = read_structures(contents, sources, faults)
    is_list = cellfun(@(one) isstruct(one) || iscell(one) || (isempty(one) && ~ischar(one)), contents(:));
    faults.add('icdar13:content', ~is_list, (1:numel(contents))', ...
               @(k) [sources{k}, ': for the task str, give a list of tables.']);
    contents(~is_list) = {[]};
    contents = cellfun(@twinbench.core.values.as_cells, contents, 'UniformOutput', false);
    [file, number] = twinbench.core.groups.expand(ones(size(contents)), cellfun('length', contents));
    pages = repmat(-2^31, size(file));
    [places, spans, texts] = deal(cell(size(file)));
    for k = 1:numel(file)
        places{k} = sprintf('%s, table %d', sources{file(k)}, number(k));
        try
            [pages(k), spans{k}, texts{k}] = structure(contents{file(k)}{number(k)}, places{k});
        catch failure
            faults.add_error(failure, file(k), sources{file(k)});
        end
    end
    [table_of, row] = twinbench.core.groups.expand(ones(size(file)), cellfun('size', spans, 1));
    spans = vertcat(zeros(0, 4), spans{:});
    texts = vertcat(cell(0, 1), texts{:});
    kept = all(is_index(spans), 2);
    faults.add('icdar13:content', ~kept, file(table_of, 1), ...
               @(k) sprintf('%s, cell %d: %s.', places{table_of(k)}, row(k), spans_wanted()));
    layout = twinbench.scorers.icdar13.layout.make_layout(sources, file, pages, zeros(0, 4));
    layout.cell_table = table_of(kept, 1);
    layout.cell_span = spans(kept, :);
    layout.cell_text = texts(kept, 1);
end

function [page, spans, texts] = structure(given, source)
    if ~isstruct(given) || ~isscalar(given) || ~all(isfield(given, {'page', 'spans', 'texts'}))
        refuse(source, 'a table needs page, spans and texts');
    end
    wanted = 'page must be one whole number';
    page = as_rows(given.page, 1, source, wanted);
    if ~isscalar(page) || ~is_index(page)
        refuse(source, wanted);
    end
    spans = as_rows(given.spans, 4, source, spans_wanted());
    texts = reshape(twinbench.core.values.as_cells(given.texts), [], 1);
    if ~iscellstr(texts) || numel(texts) ~= size(spans, 1) || any(cellfun('size', texts, 1) > 1)
        refuse(source, sprintf('texts must list %s, one for each span', ...
                               twinbench.core.grammar.counted(size(spans, 1), 'string')));
    end
end

function wanted = spans_wanted()
    wanted = 'spans must be rows of whole numbers [start_row, start_col, end_row, end_col]';
end

function refuse(source, wanted)
    error('twinbench:icdar13:content', '%s: %s.', source, wanted);
end
