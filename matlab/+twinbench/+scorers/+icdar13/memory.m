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
                names = cellfun(@twinbench.core.values.plain_text, reshape({given.name}, [], 1), ...
                                'UniformOutput', false);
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

        function layout = read_memory(contents, sources, task, run)
            %READ_MEMORY The regions or tables of each document as one file.
            if strcmp(task, 'reg')
                layout = read_regions(contents, sources, run);
            else
                layout = read_structures(contents, sources, run);
            end
        end

        function values = number_rows(value, width, source, wanted, whole_columns)
            %NUMBER_ROWS An n-by-WIDTH matrix of finite numbers, whole in WHOLE_COLUMNS, or an error.
            largest_index = 2^31 - 1;
            if isempty(value) && ~ischar(value)
                value = zeros(0, width);
            end
            sound = isnumeric(value) && isreal(value) && ismatrix(value) && size(value, 2) == width && ...
                all(isfinite(value(:)));
            if sound
                values = full(double(value));
                whole = reshape(values(:, whole_columns), [], 1);
                sound = all(whole == fix(whole) & abs(whole) <= largest_index);
            end
            if ~sound
                error('twinbench:icdar13:content', '%s: %s.', source, wanted);
            end
        end

    end
end

function layout = read_regions(contents, sources, run)
    wanted = 'regions must be rows of finite numbers [page, x1, y1, x2, y2], with a whole page';
    for k = 1:numel(contents)
        try
            contents{k} = twinbench.scorers.icdar13.memory.number_rows(contents{k}, 5, sources{k}, wanted, 1);
        catch failure
            run.refuse_error(failure);
            contents{k} = zeros(0, 5);
        end
    end
    values = vertcat(contents{:});
    file = twinbench.core.groups.expand([], cellfun('size', contents, 1));
    layout = twinbench.scorers.icdar13.layout.make_layout(sources, file, values(:, 1), values(:, 2:5));
end

function layout = read_structures(contents, sources, run)
    contents = cellfun(@twinbench.core.values.as_cells, contents, 'UniformOutput', false);
    [file, number] = twinbench.core.groups.expand(ones(size(contents)), cellfun('length', contents));
    pages = nan(size(file));
    [spans, texts] = deal(cell(size(file)));
    for k = 1:numel(file)
        source = sprintf('%s, table %d', sources{file(k)}, number(k));
        try
            [pages(k), spans{k}, texts{k}] = structure(contents{file(k)}{number(k)}, source);
        catch failure
            run.refuse_error(failure);
        end
    end
    kept = ~isnan(pages);
    layout = twinbench.scorers.icdar13.layout.make_layout(sources, file(kept), pages(kept), zeros(0, 4));
    layout.cell_table = twinbench.core.groups.expand([], cellfun('size', spans(kept, 1), 1));
    layout.cell_span = vertcat(layout.cell_span, spans{:});
    layout.cell_text = vertcat(layout.cell_text, texts{:});
end

function [page, spans, texts] = structure(given, source)
    if ~isstruct(given) || ~isscalar(given) || ~all(isfield(given, {'page', 'spans', 'texts'}))
        refuse(source, 'a table must be a struct with page, spans and texts');
    end
    wanted = 'page must be one whole number';
    page = twinbench.scorers.icdar13.memory.number_rows(given.page, 1, source, wanted, 1);
    if ~isscalar(page)
        refuse(source, wanted);
    end
    wanted = 'spans must be rows of whole numbers [start_row, start_col, end_row, end_col]';
    spans = twinbench.scorers.icdar13.memory.number_rows(given.spans, 4, source, wanted, 1:4);
    texts = reshape(twinbench.core.values.as_cells(twinbench.core.values.plain_text(given.texts)), [], 1);
    if ~iscellstr(texts) || numel(texts) ~= size(spans, 1) || any(cellfun('size', texts, 1) > 1)
        refuse(source, sprintf('texts must be a cell of %d char rows, one for each span', ...
                               size(spans, 1)));
    end
end

function refuse(source, wanted)
    error('twinbench:icdar13:content', '%s: %s.', source, wanted);
end
