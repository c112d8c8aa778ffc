function texts = read_texts(given, side, split, run)
    %READ_TEXTS HTML texts by name, from JSON, JSON Lines, a folder or memory.
    %   TEXTS has source, is_folder, and the cell columns names (sorted) and html. SIDE names
    %   content in memory in messages.

    texts.source = ['The ', side];
    texts.is_folder = ischar(given) && isfolder(given);
    if ischar(given)
        texts.source = given;
    end
    if texts.is_folder
        [names, html] = from_folder(given, run);
    elseif ischar(given)
        [names, html] = twinbench.tables.internal.html.read_records(given, split, run);
    else
        [names, html] = from_memory(given, texts.source);
    end

    is_text = logical(cellfun(@(text) ischar(text) && size(text, 1) <= 1, html));
    most = twinbench.core.catalog.limit('html_characters');
    is_long = is_text & cellfun('length', html) > most / 10;
    is_long(is_long) = cellfun(@character_count, html(is_long)) > most;
    kept = is_text & ~is_long;
    is_repeated = kept;
    is_repeated(kept) = ~twinbench.core.groups.is_first(names(kept));
    refuse = @(marked, varargin) refuse_marked(run, texts.source, names(marked), varargin{:});
    refuse(~is_text, 'html:record', [': give HTML text, alone or as the member html, or ', ...
                                     'PubTabNet''s structure with as many cells as it has ', ...
                                     'td tags.']);
    refuse(is_long, 'limit:html', sprintf(' has over %d characters, which is the limit.', most));
    refuse(is_repeated, 'html:repeated', ' is given twice. Keep one.');
    kept = twinbench.core.groups.where(kept & ~is_repeated);
    [~, order] = sort(names(kept));
    texts.names = names(kept(order), 1);
    texts.html = html(kept(order), 1);
end

function refuse_marked(run, source, names, cause, ending)
    run.refuse_each(numel(names), ['twinbench:', cause], ...
                    @(k) [source, ', table ', names{k}, ending]);
end

function count = character_count(text)
    bytes = twinbench.core.interpreter.to_utf8(text);
    % A | of Markdown turns into tags.
    count = nnz(bytes < 128 | bytes >= 192) + numel('</td><td>') * nnz(bytes == uint8('|'));
end

function [names, html] = from_folder(folder, run)
    [paths, names] = twinbench.formats.folders.list_files(folder, '.html', 0);
    html = cell(size(paths));
    for k = 1:numel(paths)
        try
            bytes = twinbench.formats.text.read_bytes(paths{k}, run);
            if ~twinbench.formats.text.is_utf8(bytes)
                error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', ...
                      paths{k});
            end
            html{k} = twinbench.core.interpreter.from_utf8(bytes);
        catch failure
            run.refuse_error(failure);
        end
    end
    was_read = cellfun('isclass', html, 'char');
    names = twinbench.formats.folders.without_ending(names(was_read, 1), '.html');
    html = html(was_read, 1);
end

function [names, html] = from_memory(given, source)
    [names, html] = deal([]);
    if isa(given, 'containers.Map')
        [names, html] = deal(keys(given), values(given));
    elseif isstruct(given) && all(isfield(given, {'name', 'html'}))
        names = cellfun(@twinbench.core.values.plain_text, {given.name}, 'UniformOutput', false);
        html = {given.html};
    end
    if ~iscellstr(names)
        error('twinbench:html:format', ...
              '%s must be a path, a struct array with name and html, or a containers.Map.', source);
    end
    names = names(:);
    html = cellfun(@twinbench.core.values.plain_text, html(:), 'UniformOutput', false);
    html(cellfun('isclass', html, 'double') & cellfun('isempty', html)) = {''};
end
