classdef reading
    %READING Choose the documents to score, and read their ground truth and their results.
    %   See also twinbench.scorers.icdar13.layout.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read every variant of the documents to score and, for the task reg, their glyphs.
            truth = with_pages(true_tables(gt, run), run);
        end

        function data = read(pred, run)
            %READ Read the results for the documents to score, and open no other. Without labels, read all.
            %   DATA has truth, and the layout pred with a file for each document, which is empty unless the
            %   document is marked as answered. The tables of a document that is_set_aside still count, but
            %   match nothing.

            % The glyphs are slow to read, so they wait until the results have proved readable.
            truth = run.truth(@(gt, reader) true_tables(gt, reader));
            task = run.options.task;
            results = open_input(pred, task, ['-', task, '-result.xml'], 'The prediction', run);
            if isempty(truth)
                if isempty(results.names)
                    refuse_no_match(pred, results, 'NAME', run);
                end
                data = read_without_labels(results, run);
                return
            end

            settle_options(run);
            answered = ismember(truth.documents, results.names);
            if ~any(answered)
                refuse_no_match(pred, results, truth.documents{1}, run);
            end
            note_coverage(truth, results.names, answered, run);

            faults = twinbench.scorers.icdar13.Faults(numel(answered), true, run);
            layout = layout_of(results, truth.documents, faults, run);
            truth = with_pages(truth, run.for_truth());
            twinbench.scorers.icdar13.mixups.note_mixups(layout, truth.documents, truth, run);
            if strcmp(task, 'reg')
                page_counts = cellfun('length', truth.pages);
                layout = twinbench.scorers.icdar13.bounds.within_pages(layout, page_counts, faults);
            end
            faults.report();
            data = struct('truth', truth, 'pred', layout, 'answered', answered, ...
                          'is_set_aside', faults.marked);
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

function opened = open_input(given, task, ending, role, varargin)
    % Truth or results by name, in files or in memory, with sorted names and a label for messages.
    % They are results if a run is given last; see NamedFiles. Only LAYOUT_OF parses a file.
    opened = struct('task', task, 'ending', ending, 'label', role);
    if ischar(given)
        opened.named = twinbench.scorers.icdar13.NamedFiles(given, ending, varargin{:});
        opened.names = opened.named.names;
        opened.label = given;
    else
        [names, contents] = twinbench.scorers.icdar13.memory.document_names(given, role, task);
        [opened.names, order] = sort(names);
        opened.contents = contents(order);
    end
end

function layout = layout_of(opened, names, faults, run)
    % A file for each name; one that the input lacks has no tables.
    if isfield(opened, 'named')
        chosen = cellfun(@(name) row_of(opened.named, name, opened.ending, run), names);
        layout = twinbench.scorers.icdar13.documents.read_documents(opened.named.files, chosen, ...
                                                                    opened.task, faults, run);
    else
        [~, place] = ismember(names, opened.names);
        contents = [{[]}; opened.contents];
        sources = strcat({[opened.label, ' for ']}, names);
        layout = twinbench.scorers.icdar13.memory.read_memory(contents(place + 1, 1), sources, ...
                                                              opened.task, faults);
    end
    layout = twinbench.scorers.icdar13.bounds.within_slots(layout, faults);
end

function row = row_of(named, name, ending, run)
    row = 0;
    try
        found = named.rows_of(name);
    catch failure
        run.refuse_error(failure);
        return
    end
    if numel(found) > 1
        run.note('hidden-files', numel(found) - 1, named.files.sources(found(2)));
    end
    if ~isempty(found)
        row = found(1);
        if ~strncmp(named.files.names{row}, [name, ending], numel(name) + numel(ending))
            run.note('name-case', 1, named.files.names(row));
        end
    end
end

function refuse_no_match(pred, results, document, run)
    % Say what a result should be called, and what the prediction holds instead.
    [wanted, found, holds] = deal(document, results.names, 'it is empty');
    if ischar(pred)
        listing = twinbench.formats.listings.list_results(pred, '.xml', 1, run.aside());
        [wanted, found, holds] = deal([document, results.ending], listing.names, 'it has no XML file');
    end
    if ~isempty(found)
        holds = ['it has ', found{1}];
    end
    error('twinbench:icdar13:noMatch', ...
          ['%s has no result for any document to score, such as %s; %s. Check the names, and the ', ...
           'options task and split.'], results.label, wanted, holds);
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
    faults = twinbench.scorers.icdar13.Faults(numel(truth.variants), false, run);
    truth.layout = layout_of(files, truth.variants, faults, run);
    faults.report();
    folders = {run.options.glyphs_dir, gt};
    truth.glyph_folders = folders(cellfun(@ischar, folders));
end

function truth = with_pages(truth, run)
    % For the task reg, add the glyphs if they are not there yet.
    if ~strcmp(run.options.task, 'reg') || isfield(truth, 'pages')
        return
    end
    truth.pages = twinbench.scorers.icdar13.glyphs.read_pages(truth.documents, truth.glyph_folders, run);
    page_counts = cellfun('length', truth.pages(truth.document, 1));
    faults = twinbench.scorers.icdar13.Faults(numel(page_counts), false, run);
    truth.layout = twinbench.scorers.icdar13.bounds.within_pages(truth.layout, page_counts, faults);
    faults.report();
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
    faults = twinbench.scorers.icdar13.Faults(numel(names), true, run);
    layout = layout_of(results, names, faults, run);
    twinbench.scorers.icdar13.mixups.note_mixups(layout, names, [], run);
    if strcmp(task, 'reg')
        layout = twinbench.scorers.icdar13.bounds.within_pages(layout, inf(size(names)), faults);
    end
    faults.report();
    data = struct('truth', [], 'pred', layout, 'answered', true(size(names)), 'is_set_aside', faults.marked);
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
