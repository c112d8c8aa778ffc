function absent = merge_submissions(inputs, output)
    %MERGE_SUBMISSIONS Join single-class StereOBJ-1M files into the one that EvalAI takes.
    %   ABSENT = twinbench.pose.merge_submissions(INPUTS, OUTPUT) reads INPUTS, a file, a folder or
    %   a cell of them, and writes the file OUTPUT. Merged files in a folder are passed over, and
    %   poses that are null or not finite are left out. ABSENT is a cell row of the StereOBJ-1M
    %   classes that have no pose in OUTPUT, and so will score 0.
    %
    %   It is an error if the splits differ, a class repeats, or OUTPUT is a single-class file.
    %
    %   See also twinbench.pose.write_submission.

    if nargin < 2 || ~ischar(twinbench.core.values.plain_text(output)) || ...
            ~iscellstr(as_paths(inputs))
        error('twinbench:evaluate:usage', 'Call merge_submissions(files_or_folder, output_file).');
    end
    output = twinbench.core.values.plain_text(output);
    parts = single_class_files(as_paths(inputs));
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
    if holds_one_class(output)
        error('twinbench:stereobj:merge', ...
              '%s is a single-class submission, which would be lost. Write elsewhere.', output);
    end

    [~, order] = sort(names);
    each = [parts(order).rows];
    joined = struct('class', {vertcat(each.class)}, 'sequence', {vertcat(each.sequence)}, ...
                    'frame', {vertcat(each.frame)}, 'pose', vertcat(each.pose));
    twinbench.scorers.stereobj.writing.write_rows(joined, output, parts(1).split, []);
    filled = arrayfun(@(part) any(all(isfinite(part.rows.pose), 2)), parts);
    entry = twinbench.core.catalog.entry('stereobj');
    absent = reshape(entry.data.classes(~ismember(entry.data.classes, names(filled))), 1, []);
end

function paths = as_paths(inputs)
    paths = twinbench.core.values.as_cells(twinbench.core.values.plain_text(inputs));
    paths = cellfun(@twinbench.core.values.plain_text, paths, 'UniformOutput', false);
end

function parts = single_class_files(inputs)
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
            part = twinbench.scorers.stereobj.poses.read_poses(path{1}, '', []);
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

function answer = holds_one_class(path)
    try
        poses = twinbench.scorers.stereobj.poses.read_poses(path, '', []);
        answer = strcmp(poses.form, 'single');
    catch failure
        if ~strncmp(failure.identifier, 'twinbench:', 10)
            rethrow(failure);
        end
        answer = false;
    end
end
