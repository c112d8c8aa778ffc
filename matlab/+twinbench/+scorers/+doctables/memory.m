classdef memory
    %MEMORY Write pages in memory as JSON, so that one reader serves them and files alike.
    %   Whatever has no meaning becomes false, which that reader refuses.

    methods (Static)

        function text = as_json(given)
            %AS_JSON A struct array with name and content, a containers.Map, or OmniDocBench's pages.
            [names, pages, text] = deal([], [], 'false');
            if isa(given, 'containers.Map')
                [names, pages] = deal(keys(given), values(given));
            elseif isstruct(given) && all(isfield(given, {'name', 'content'}))
                [names, pages] = deal({given.name}, {given.content});
            elseif isfield(given, 'page_info') || iscell(given)
                text = list_of(each(@(record) layout_page(record), twinbench.core.values.as_cells(given)));
            end
            if iscellstr(names)
                pieces = [scalars(names); repmat({':'}, 1, numel(names)); each(@(one) page(one), pages)];
                text = ['{', joined(pieces), '}'];
            end
        end

    end
end

function text = page(value)
    if isscalar(value) && isfield(value, 'tables')
        keys = [{'text'}, strcat({'start_row', 'start_col', 'end_row', 'end_col'}, '_offset_idx')];
        cells = @(table) objects(member(member(table, 'data'), 'table_cells'), keys);
        tables = each(@(table) ['{"data":{"table_cells":', cells(table), '}}'], ...
                      twinbench.core.values.as_cells(value.tables));
        text = ['{"tables":', list_of(tables), '}'];
        return
    elseif isscalar(value) && isfield(value, 'html')
        value = value.html;
    end
    if is_list(value)
        text = list_of(each(@(one) item(one), value));
    elseif isnumeric(value) && isempty(value)
        text = 'null';
    else
        text = list_of({item(value)});
    end
end

function text = item(value)
    if isa(value, 'table')
        text = rows_of(num2cell(table_cells(value), 2));
    elseif is_list(value)
        text = rows_of(value);
    elseif (iscell(value) || isnumeric(value)) && ismatrix(value) && numel(value) > 1
        text = rows_of(num2cell(value, 2));
    else
        text = char(scalars({value}));
    end
end

function text = rows_of(table_rows)
    text = list_of(each(@(row) row_of(row), table_rows));
end

function text = row_of(row)
    text = 'false';
    if is_list(row) || isnumeric(row)
        text = list_of(scalars(twinbench.core.values.as_cells(row)));
    end
end

function cells = table_cells(value)
    % The rows of a table, with its names unless they merely count.
    [header, labels] = deal(value.Properties.VariableNames, value.Properties.RowNames);
    cells = twinbench.core.values.plain_text(table2cell(value));  % portable: only MATLAB has tables
    is_other = ~(cellfun('isclass', cells, 'char') | cellfun(@isnumeric, cells));
    cells(is_other) = each(@(one) as_text(one), cells(is_other));
    has_header = ~isequal(header, each(@(k) sprintf('Var%d', k), num2cell(1:numel(header))));
    if ~isempty(labels)
        [header, cells] = deal([{''}, header], [labels(:), cells]);
    end
    cells = [header(has_header, :); cells];
end

function value = as_text(value)
    % A logical, or an object such as a category or a date.
    if islogical(value) && isscalar(value)
        value = mat2str(value);
    elseif isobject(value) && isscalar(value) && ismethod(value, 'cellstr')
        value = regexprep(char(cellstr(value)), '^(<undefined>|NaT)$', '');
    end
end

function text = layout_page(record)
    path = char(scalars({member(member(record, 'page_info'), 'image_path')}));
    regions = objects(member(record, 'layout_dets'), {'category_type', 'html', 'order'});
    text = ['{"page_info":{"image_path":', path, '},"layout_dets":', regions, '}'];
end

function text = objects(records, keys)
    % A list of objects with these keys alone.
    text = 'false';
    if isstruct(records) || iscell(records) || (isnumeric(records) && isempty(records))
        records = twinbench.core.values.as_cells(records);
        pieces = repmat({'{"":0'}, 1, numel(records));
        for key = keys
            found = each(@(record) member(record, key{1}, []), records);
            pieces = [pieces; repmat({[',"', key{1}, '":']}, size(found)); scalars(found)]; %#ok<AGROW>
        end
        text = ['[', joined([pieces; repmat({'}'}, 1, numel(records))]), ']'];
    end
end

function value = member(record, key, value)
    if isscalar(record) && isfield(record, key)
        value = record.(key);
    elseif nargin < 3
        value = false;
    end
end

function texts = scalars(cells)
    % The JSON of each text, number or [], as a row.
    cells = reshape(cells, 1, []);
    counts = cellfun('prodofsize', cells);
    is_text = cellfun('isclass', cells, 'char') & (cellfun('size', cells, 2) == counts | counts == 0);
    is_real = cellfun(@isnumeric, cells) & cellfun('isreal', cells);
    texts = repmat({'false'}, size(cells));
    texts(is_real & counts == 0) = {'null'};
    is_number = is_real & counts == 1;
    texts(is_number) = strrep(each(@(number) sprintf('%.17g', full(number)), cells(is_number)), 'Inf', ...
                              'Infinity');
    escaped = strrep(strrep(cells(is_text & counts > 0), '\', '\\'), '"', '\"');
    codes = uint8(['', escaped{:}]);
    for code = reshape(unique(codes(codes < 32)), 1, [])
        escaped = strrep(escaped, char(code), sprintf('\\u%04x', code));
    end
    texts(is_text) = {'""'};
    texts(is_text & counts > 0) = each(@(text) ['"', text, '"'], escaped);
end

function answer = is_list(value)
    answer = iscell(value) && (isvector(value) || isempty(value));
end

function text = list_of(texts)
    text = ['[', joined(texts), ']'];
end

function text = joined(pieces)
    % Each column end to end, with commas between the columns.
    pieces = [pieces; repmat({','}, 1, size(pieces, 2))];
    text = ['', pieces{1:end - 1}];
end

function results = each(action, cells)
    results = cellfun(action, reshape(cells, 1, []), 'UniformOutput', false);
end
