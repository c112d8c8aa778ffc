classdef sources
    %SOURCES The pages of a folder, a JSON file or a value in memory.

    methods (Static)

        function pages = open_pages(given, is_truth, run)
            %OPEN_PAGES List the pages of one side.
            %   PAGES has source, why_empty, and cell columns of names and of their images' file names.
            %   PAGES.read(ROWS) gives each of those pages' items as a cell, or [] if it cannot be read.
            sides = {'The prediction', 'The ground truth'};
            source = sides{1 + is_truth};
            if ischar(given) && isfolder(given)
                pages = from_folder(given, is_truth, run);
                return
            elseif ischar(given)
                source = given;
                bytes = twinbench.formats.text.read_bytes(given, run);
            else
                bytes = twinbench.core.interpreter.to_utf8(twinbench.scorers.doctables.memory.as_json(given));
            end
            [bytes, advice] = deal(as_utf8(bytes, source, is_truth, run), forms());
            tree = twinbench.formats.JsonTree(source, run, bytes, @(message) [message, ' ', advice]);
            if tree.kinds(1) == '['
                pages = from_omnidocbench(tree, source, run);
            elseif tree.kinds(1) == '{'
                pages = from_object(tree, source, run);
            else
                error('twinbench:doctables:format', '%s is in no form that is read. %s', source, forms());
            end
        end

    end
end

function text = forms()
    text = ['Give a folder with a file for each page, a JSON object from names to pages, a struct array ', ...
            'with name and content, or OmniDocBench''s list of pages.'];
end

function pages = pages_of(source, names, items_of, run)
    pages = struct('source', source, 'names', {names(:)}, 'images', {names(:)}, ...
                   'read', @(own) each(items_of, own, run), 'why_empty', 'It is empty.');
end

function contents = each(items_of, own, run)
    contents = cell(numel(own), 1);
    for k = 1:numel(own)
        try
            contents{k} = items_of(own(k));
        catch failure
            run.set_aside_error(failure);
        end
    end
end

function pages = from_object(tree, source, run)
    [nodes, ~, names] = tree.members(1);
    if numel(nodes) < tree.counts(1)
        given = tree.keys(tree.children(1));
        run.note('repeated-names', ~twinbench.core.groups.is_first(given), given);
    end
    [is_text, texts] = deal(tree.kinds(nodes) == '"', tree.texts(nodes));
    items_of = @(k) value_items(tree, nodes(k), texts(k(is_text(k))), [source, ', page ', names{k}]);
    pages = pages_of(source, names, items_of, run);
end

function items = value_items(tree, node, text, place)
    % Most pages are a bare text, and those have been decoded all at once.
    if isempty(text)
        items = twinbench.scorers.doctables.page_items.of_value(tree, node, place);
    else
        items = {twinbench.scorers.doctables.page_items.of_text(text{1}, place)};
    end
end

function pages = from_omnidocbench(tree, source, run)
    records = tree.children(1);
    paths = tree.member(tree.member(records, 'page_info'), 'image_path');
    is_named = tree.kinds(paths) == '"';
    if ~isempty(records) && ~any(is_named)
        error('twinbench:doctables:format', ...
              '%s is a list, but not of pages with page_info.image_path. %s', ...
              source, forms());
    end
    template = '%s: page %d has no page_info.image_path. Give the file name of its image.';
    run.set_aside('doctables:page', ~is_named, @(k) sprintf(template, source, k));
    images = regexprep(tree.texts(paths(is_named)), '^.*[\\/]', '');
    [records, names] = deal(records(is_named), regexprep(images, '\.[^.]*+$', ''));
    is_first = without_repeats(names, source, run);
    [records, names] = deal(records(is_first), names(is_first));
    items_of = @(k) twinbench.scorers.doctables.page_items.of_layout(tree, records(k), ...
                                                                     [source, ', page ', names{k}]);
    pages = pages_of(source, names, items_of, run);
    pages.images = reshape(images(is_first), [], 1);
end

function pages = from_folder(folder, is_truth, run)
    xml_endings = {'-str-result.xml', '-str.xml'};
    xml_ending = xml_endings{1 + is_truth};
    [paths, files] = twinbench.formats.folders.list_files(folder, xml_ending, 1, run);
    if ~isempty(paths)
        names = twinbench.formats.folders.without_ending(files, xml_ending);
        % A name in b, beside one in a, is a second reading of the same document.
        second = regexprep(names(endsWith(names, 'a') & is_truth), 'a$', 'b');
        is_kept = without_repeats(names, folder, run) & ~ismember(names, second);
        paths = paths(is_kept);
        pages = pages_of(folder, names(is_kept), [], run);
        pages.read = @(own) twinbench.scorers.doctables.icdar.read_icdar(paths(own), run);
        return
    end

    entries = twinbench.core.paths.list_folder(folder);
    endings = {'.md', '.mmd', '.html', '.txt', '.tex', '.csv', '.json'};
    found = cell(0, 4);
    for ending = endings
        if any(strfind(lower(['', entries{:}]), ending{1}))
            [paths, files] = twinbench.formats.folders.list_files(folder, ending{1}, 0);
            names = twinbench.formats.folders.without_ending(files, ending{1});
            found = [found; names, files, paths, repmat(ending, size(paths))]; %#ok<AGROW>
        end
    end
    found = found(twinbench.core.groups.is_first(found(:, 1)), :);
    others = setdiff(entries(~twinbench.formats.folders.is_litter(entries)), found(:, 2));
    run.note('other-files', numel(others), others);
    pages = pages_of(folder, found(:, 1), @(k) file_items(found{k, 3}, found{k, 4}, is_truth, run), run);
    pages.why_empty = sprintf('It has no file that ends in %s or %s.', strjoin(endings, ', '), xml_ending);
end

function items = file_items(path, ending, is_truth, run)
    bytes = as_utf8(twinbench.formats.text.read_bytes(path, run), path, is_truth, run);
    if strcmp(ending, '.json')
        reword = @(~) [path, ' is not valid JSON. Write it with a JSON library.'];
        tree = twinbench.formats.JsonTree(path, run, bytes, reword);
        items = twinbench.scorers.doctables.page_items.of_docling(tree, 1, path);
    elseif strcmp(ending, '.csv')
        items = twinbench.scorers.doctables.page_items.of_csv(twinbench.core.interpreter.from_utf8(bytes), ...
                                                              path, run);
    else
        text = twinbench.core.interpreter.from_utf8(bytes);
        items = {twinbench.scorers.doctables.page_items.of_text(text, path)};
    end
end

function is_first = without_repeats(names, source, run)
    is_first = twinbench.core.groups.is_first(names);
    run.refuse('doctables:repeated', ~is_first, @(k) sprintf('%s has %s twice. Keep one.', source, names{k}));
end

function bytes = as_utf8(bytes, path, is_truth, run)
    % In a prediction, a stray byte or the start of a character that is cut short becomes U+FFFD.
    if twinbench.formats.text.is_utf8(bytes)
        return
    elseif is_truth
        error('twinbench:file:encoding', '%s is not UTF-8 text. Save it as UTF-8.', path);
    end
    run.note('not-utf8', 1, 'first', twinbench.formats.files.file_name(path));
    [lead, padded] = deal(double(bytes), [double(bytes), 0, 0, 0]);
    needed = (lead >= 194 & lead <= 244) .* (1 + (lead >= 224) + (lead >= 240));
    lowest = 128 + 32 * (lead == 224) + 16 * (lead == 240);
    highest = 191 - 32 * (lead == 237) - 48 * (lead == 244);
    [taken, owner] = deal(zeros(size(lead)), 1:numel(lead));
    for k = 1:3
        next = padded((1:numel(lead)) + k);
        goes_on = find(taken == k - 1 & needed >= k & next >= lowest & next <= highest);
        taken(goes_on) = k;
        owner(goes_on + k) = goes_on;
        [lowest, highest] = deal(128, 191);
    end
    is_bad = lead(owner) >= 128 & (needed(owner) == 0 | taken(owner) < needed(owner));
    [source, width] = deal(1:numel(lead), double(~is_bad));
    is_replaced = is_bad & owner == source;
    [source(is_replaced), width(is_replaced)] = deal(numel(lead) + 1, 3);
    [~, index] = twinbench.core.groups.expand(source, width);
    bytes = [bytes, uint8([239, 191, 189])];
    bytes = bytes(index');
end
