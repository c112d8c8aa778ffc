classdef reading
    %READING Read what each true page holds, and the prediction that answers it.
    %   A side has names (of the true pages, sorted), a cell column of items, and each item's page.
    %   An item is a text, in which the protocol will look for tables, or a ready table.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read the pages that the option documents names, or all, as the field side.
            %   TRUTH also has the names of all pages, chosen or not, and their images' file names.
            pages = twinbench.scorers.doctables.sources.open_pages(gt, true, run);
            if isempty(pages.names)
                error('twinbench:doctables:noTruth', '%s has no pages. %s', pages.source, pages.why_empty);
            end
            names = sort(pages.names);
            if ~isempty(run.options.documents)
                unknown = setdiff(run.options.documents, names);
                if ~isempty(unknown)
                    error('twinbench:doctables:documents', ...
                          ['The option documents names %s, which is no page of the ground truth. ', ...
                           'Its first is %s.'], unknown{1}, names{1});
                end
                names = names(ismember(names, run.options.documents));
            end
            [~, own] = ismember(names, pages.names);
            truth = struct('side', side_of(names, (1:numel(names))', pages.read(own)), ...
                           'names', {pages.names}, 'images', {pages.images});
        end

        function data = read(pred, run)
            %READ Read the predictions that answer a true page, and open no other. Without labels, read all.
            %   A prediction that is_given but cannot be read is not answered, and has no tables.
            truth = run.truth();
            pages = twinbench.scorers.doctables.sources.open_pages(pred, false, run);
            if isempty(truth)
                truth = struct('side', side_of(sort(pages.names), zeros(0, 1), {}), ...
                               'names', {pages.names}, 'images', {pages.names});
            end
            names = truth.side.names;
            answers = answers_of(pages, truth);
            [~, own] = ismember(names, truth.names);
            is_given = answers(own, 1) > 0;
            if ~any(is_given)
                error('twinbench:doctables:noMatch', '%s answers no page. %s', pages.source, ...
                      why(pages, names));
            end
            unknown = sort(pages.names(~ismember(1:numel(pages.names), answers)));
            run.note('unknown-pages', numel(unknown), unknown);

            contents = pages.read(answers(own(is_given)));
            answered = is_given;
            answered(is_given) = cellfun('isclass', contents, 'cell');
            data = struct('truth', truth.side, 'pred', side_of(names, find(is_given), contents), ...
                          'is_given', is_given, 'answered', answered);
        end

        function parts = fingerprint(data)
            %FINGERPRINT The names, the true texts as they are written, and the cells of the other tables.
            items = data.truth.items;
            is_text = logical(cellfun(@(item) isfield(item, 'text'), items));
            cells = twinbench.formats.raw_cells.joined(items(~is_text), num2cell(find(~is_text)));
            texts = repmat({''}, size(items));
            texts(is_text) = cellfun(@(item) item.text, items(is_text), 'UniformOutput', false);
            parts = {data.truth.names, data.truth.page, texts, cells.table, cells.place, cells.spans, ...
                     cells.texts};
        end

    end
end

function side = side_of(names, pages, contents)
    owner = twinbench.core.groups.expand([], cellfun('length', contents));
    contents = contents(~cellfun('isempty', contents));
    side = struct('names', {names}, 'page', pages(owner, 1), 'items', {vertcat(cell(0, 1), contents{:})});
end

function answers = answers_of(pages, truth)
    % The prediction of each true page, or 0. The likeliest name comes last, and so wins.
    answers = zeros(numel(truth.names), 1);
    for names = {truth.images, strrep(truth.names, '.pdf', ''), truth.names}
        [is_found, own] = ismember(names{1}, pages.names);
        answers(is_found) = own(is_found);
    end
end

function text = why(pages, names)
    text = pages.why_empty;
    if ~isempty(pages.names)
        given = sort(pages.names);
        text = sprintf(['It starts with %s, and the truth with %s. Name each prediction after its ', ...
                        'true page.'], given{1}, names{1});
    end
end
