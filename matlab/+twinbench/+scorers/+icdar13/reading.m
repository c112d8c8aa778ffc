classdef reading
    %READING Choose the documents to score, and read their ground truth and their results.
    %   See also twinbench.scorers.icdar13.layout.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read every variant of the documents to score and, for the task reg, their glyphs.
            truth = true_tables(gt, run);
            if strcmp(run.options.task, 'reg')
                folders = {run.options.glyphs_dir, gt};
                folders = folders(cellfun(@ischar, folders));
                truth.pages = twinbench.scorers.icdar13.glyphs.read_pages(truth.documents, folders, run);
                page_counts = cellfun('length', truth.pages(truth.document, 1));
                truth.layout = twinbench.scorers.icdar13.layout.within_pages(truth.layout, page_counts, run);
            end
        end

        function data = read(pred, run)
            %READ Read the results for the documents to score, and open no other. Without labels, read all.
            %   DATA has truth, and the layout pred with a file for each document, which is empty unless the
            %   document is marked as answered.
            truth = run.truth();
            task = run.options.task;
            results = open_input(pred, task, ['-', task, '-result.xml'], 'The prediction');
            if isempty(truth)
                data = read_without_labels(results, run);
                return
            end

            settle_options(run);
            answered = ismember(truth.documents, results.names);
            if ~any(answered)
                error('twinbench:icdar13:noMatch', ...
                      ['%s has a result for none of the documents to score, such as %s-%s-result.xml. ', ...
                       'Check the names, and the options task and split.'], ...
                      results.label, truth.documents{1}, task);
            end
            note_coverage(truth, results.names, answered, run);

            layout = results.layout(truth.documents, run);
            twinbench.scorers.icdar13.mixups.note_mixups(layout, truth.documents, truth, run);
            if strcmp(task, 'reg')
                layout = twinbench.scorers.icdar13.layout.within_pages(layout, ...
                                                                       cellfun('length', truth.pages), run);
            end
            data = struct('truth', truth, 'pred', layout, 'answered', answered);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The variants and their tables: boxes in hundredths of a point, or cells.
            %   Glyphs are left out, so it does not matter where they came from.
            layout = data.truth.layout;
            text = twinbench.scorers.icdar13.layout.without_blanks(layout.cell_text);
            is_end = text == newline;
            is_empty_line = is_end & [true, is_end(1:end - 1)];
            cells = [layout.cell_table - 1, layout.cell_span];
            parts = {data.truth.variants, [layout.file - 1, layout.page], layout.box * 100, ...
                     cells(~is_empty_line(is_end), :), ...
                     twinbench.core.interpreter.to_utf8(text(~is_empty_line))};
        end

    end
end

function opened = open_input(given, task, ending, role)
    % Truth or results by name, in a folder or in memory, with sorted names and a label for messages.
    % Only layout(NAMES, RUN) opens a file. It has one for each name; one that is lacking has no tables.
    if ischar(given)
        files = twinbench.scorers.icdar13.NamedFiles(given, ending);
        opened = struct('names', {files.names}, 'label', given);
        opened.layout = @(names, run) from_files(files, names, ending, task, run);
    else
        [given_names, contents] = twinbench.scorers.icdar13.memory.document_names(given, role, task);
        opened = struct('names', {sort(given_names)}, 'label', role);
        opened.layout = @(names, run) from_memory(given_names, contents, names, task, role, run);
    end
end

function layout = from_files(files, names, ending, task, run)
    paths = repmat({''}, size(names));
    for k = 1:numel(names)
        try
            paths{k} = files.path_of(names{k});
        catch failure
            run.refuse_error(failure);
        end
        if ~isempty(paths{k}) && isempty(strfind(paths{k}, [names{k}, ending]))
            run.note('name-case', 1, {twinbench.formats.files.file_name(paths{k})});
        end
    end
    layout = twinbench.scorers.icdar13.documents.read_documents(paths, task, run);
end

function layout = from_memory(given_names, contents, names, task, role, run)
    [~, place] = ismember(names, given_names);
    contents = [{[]}; contents];
    sources = strcat({[role, ' for ']}, names);
    layout = twinbench.scorers.icdar13.memory.read_memory(contents(place + 1, 1), sources, task, run);
end

function truth = true_tables(gt, run)
    task = run.options.task;
    files = open_input(gt, task, ['-', task, '.xml'], 'The truth');
    % NAMEb is a second variant of NAMEa if both exist, and else a document of its own.
    truth.known = files.names(~has_variant(files.names, 'b', 'a', files.names), 1);
    if isempty(truth.known)
        error('twinbench:icdar13:noTruth', ...
              '%s has no NAME-%s.xml, in itself or a direct subfolder. Name the data set''s folder.', ...
              files.label, task);
    end
    truth.documents = select(truth.known, run);
    [with_second, seconds] = has_variant(truth.documents, 'a', 'b', files.names);
    truth.variants = [truth.documents; seconds(with_second, 1)];
    truth.document = [(1:numel(truth.documents))'; twinbench.core.groups.where(with_second)];
    truth.layout = files.layout(truth.variants, run);
end

function [marked, others] = has_variant(names, letter, other_letter, all_names)
    % Mark the NAMES that end in LETTER and are among ALL_NAMES with OTHER_LETTER in its place too.
    others = cellfun(@(name) [name(1:end - 1), other_letter], names, 'UniformOutput', false);
    marked = cellfun(@(name) name(end) == letter, names) & ismember(others, all_names);
end

function documents = select(known, run)
    documents = known;
    if ~isempty(run.options.documents)
        documents = unique(run.options.documents(:));
    end
    unknown = setdiff(documents, known);
    if ~isempty(unknown)
        error('twinbench:icdar13:documents', ...
              ['The ground truth has no document %s. Its names are like %s; a document with ', ...
               'two variants goes by the one that ends in a.'], unknown{1}, known{1});
    end
    documents = documents(in_split(documents, run.options.split, run), 1);
    if isempty(documents)
        error('twinbench:icdar13:documents', ...
              'None of the documents is in the %s split. Check the option split.', run.options.split);
    end
end

function inside = in_split(names, split_name, run)
    inside = strcmp(split_name, 'all') | ismember(names, run.entry.data.train) == strcmp(split_name, 'train');
end

function data = read_without_labels(results, run)
    [names, task] = deal(results.names, run.options.task);
    if isempty(names)
        error('twinbench:icdar13:noMatch', ...
              '%s has no NAME-%s-result.xml. Check the option task.', results.label, task);
    end
    layout = results.layout(names, run);
    twinbench.scorers.icdar13.mixups.note_mixups(layout, names, [], run);
    if strcmp(task, 'reg')
        layout = twinbench.scorers.icdar13.layout.within_pages(layout, inf(size(names)), run);
    end
    data = struct('truth', [], 'pred', layout, 'answered', true(size(names)));
end

function settle_options(run)
    % Keep out of the signature what has no effect, and how the list of documents was ordered.
    run.settle('documents', sort(run.options.documents));
    if strcmp(run.options.task, 'reg')
        run.note('unused-option', run.options.ignore_chars ~= 0, 'name', 'ignore_chars');
        run.note('unused-option', run.options.across_pages, 'name', 'across_pages');
        run.settle('ignore_chars', 0, 'across_pages', false);
    end
end

function note_coverage(truth, given, answered, run)
    % A result for a document outside the split or the chosen ones is not unknown.
    run.note('unknown-results', ~ismember(given, truth.known), given);
    run.note('missing-file', ~answered, truth.documents, 'total', numel(answered));
    if strcmp(run.options.split, 'all') && isempty(run.options.documents)
        for name = {'train', 'test'}
            inside = in_split(truth.documents, name{1}, run);
            if all(inside(answered)) && ~all(inside)
                run.note('split-suggested', answered, 'split', name{1});
            end
        end
    end
end
