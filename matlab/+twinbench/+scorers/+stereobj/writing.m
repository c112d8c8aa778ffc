classdef writing
    %WRITING Write submissions that the published scripts, and so EvalAI, can read.
    %   The public functions of the same names check the arguments, and their help gives the rules.

    methods (Static)

        function left_out = write_submission(poses, output, split, form)
            %WRITE_SUBMISSION Write poses as plain JSON. An empty SPLIT or FORM is that of POSES.
            given = twinbench.scorers.stereobj.poses.read_poses(poses, 'The prediction', ...
                                                                twinbench.core.Run.of('stereobj'));
            [form, split] = twinbench.core.options.with_defaults({form, split}, given.form, given.split);
            if isempty(split)
                error('twinbench:stereobj:split', 'Give the option split as text, such as ''test''.');
            end
            only = [];
            if strcmp(form, 'single')
                only = twinbench.scorers.stereobj.poses.only_class(given);
            end
            write_parts(given, output, split, only);
            left_out = nnz(~twinbench.scorers.stereobj.poses.is_finite(given));
        end

        function absent = merge_submissions(inputs, output)
            %MERGE_SUBMISSIONS Join the single-class submissions in a cell row of files and folders.
            run = twinbench.core.Run.of('stereobj');
            parts = single_class_files(inputs, run);
            if isempty(parts)
                error('twinbench:stereobj:merge', ...
                      'There is nothing to merge. Give JSON files with "cls_type", or their folder.');
            end
            names = [parts.classes];
            for k = 1:numel(parts)
                earlier = find(strcmp(names{k}, names), 1);
                if earlier < k
                    error('twinbench:stereobj:merge', '%s and %s both hold %s. Keep one.', ...
                          parts(earlier).source, parts(k).source, names{k});
                end
            end
            check_splits(parts);
            if holds_one_class(output, run)
                error('twinbench:stereobj:merge', ...
                      '%s is a single-class submission, which would be lost. Write elsewhere.', output);
            end

            [~, order] = sort(names);
            write_parts(parts(order), output, parts(1).split, []);
            filled = arrayfun(@(part) any(twinbench.scorers.stereobj.poses.is_finite(part)), parts);
            known = run.entry.data.classes;
            absent = reshape(known(~ismember(known, names(filled))), 1, []);
        end

    end
end

function parts = single_class_files(inputs, run)
    parts = {};
    for given = inputs
        paths = given;
        if isfolder(given{1})
            names = twinbench.core.paths.list_folder(given{1});
            names = names(~cellfun('isempty', regexpi(names, '\.json(\.gz)?$', 'once')));
            paths = cellfun(@(name) fullfile(given{1}, name), reshape(names, 1, []), ...
                            'UniformOutput', false);
        end
        for path = paths
            part = twinbench.scorers.stereobj.poses.read_poses(path{1}, '', run);
            if strcmp(part.form, 'single')
                parts{end + 1} = part; %#ok<AGROW>
            elseif ~isfolder(given{1})
                error('twinbench:stereobj:merge', ...
                      '%s has no "cls_type", so it is not a single-class submission.', path{1});
            end
        end
    end
    parts = [parts{:}];
end

function check_splits(parts)
    for part = parts
        if isempty(part.split)
            error('twinbench:stereobj:split', '%s names no "split". Add it.', part.source);
        elseif ~strcmp(part.split, parts(1).split)
            error('twinbench:stereobj:split', ...
                  '%s is for the split ''%s'' and %s for ''%s''. Merge one split at a time.', ...
                  parts(1).source, parts(1).split, part.source, part.split);
        end
    end
end

function answer = holds_one_class(path, run)
    try
        poses = twinbench.scorers.stereobj.poses.read_poses(path, '', run);
        answer = strcmp(poses.form, 'single');
    catch failure
        if ~strncmp(failure.identifier, 'twinbench:', 10)
            rethrow(failure);
        end
        answer = false;
    end
end

function write_parts(parts, output, split, only)
    % Write the finite poses as one submission: merged, or of the class ONLY if that is not [].
    pose = vertcat(parts.pose);
    finite = all(isfinite(pose), 2);
    keys = twinbench.core.groups.take(twinbench.scorers.stereobj.poses.joined_keys([parts.keys]), finite);
    head = ['"split":', jsonencode(split)];
    if ischar(only)
        head = ['"cls_type":', jsonencode(only), ',', head];
    end
    body = '';
    if any(finite)
        body = nested(keys, pose(finite, :), 1 + ischar(only));
    end
    twinbench.formats.output.write_whole(output, ['{', head, ',"pred":{', body, '}}', newline]);
end

function text = nested(keys, pose, outermost)
    % Each row is what closes the row before it, the keys that it opens, and its numbers.
    [codes, names] = twinbench.scorers.stereobj.poses.coded(keys);
    [~, class_place] = twinbench.core.groups.unique_stable(codes(:, 1));
    [~, sequence_place] = twinbench.core.groups.unique_stable(codes(:, 1:2) * [size(codes, 1); 1]);
    [places, order] = sortrows([class_place, sequence_place]);
    opens = [true(1, 2); diff(places, 1, 1) ~= 0];
    opens(:, 1) = opens(:, 1) & outermost == 1;
    opens(:, 3) = true;

    pieces = repmat({''}, 5, numel(order));
    closers = {',', '},', '}},'};
    pieces(1, 2:end) = closers(sum(opens(2:end, :), 2));
    endings = {':{', ':{', ':'};
    for level = outermost:3
        quoted = strcat(cellfun(@jsonencode, names{level}, 'UniformOutput', false), endings{level});
        pieces(1 + level, opens(:, level)) = quoted(codes(order(opens(:, level)), level));
    end
    row = '[%.17g,%.17g,%.17g,%.17g]';
    numbers = sprintf(['[', row, ',', row, ',', row, ']\n'], pose(order, :)');
    ends = numbers == newline;
    pieces(5, :) = mat2cell(numbers(~ends), 1, diff([0, find(ends)]) - 1);
    text = [pieces{:}, repmat('}', 1, 3 - outermost)];
end
