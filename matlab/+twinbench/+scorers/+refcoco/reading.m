classdef reading
    %READING Read each ground truth, and the prediction that answers it.

    methods (Static)

        function truth = read_truth(gt, run)
            %READ_TRUTH Read one ground truth, or a cell of them.
            %   TRUTH.parts has the expressions of each, and TRUTH.names what to call it.
            if min(run.options.thresholds) <= 0
                error('twinbench:options:value', 'The option thresholds must be above 0.');
            end
            gts = as_several(gt);
            truth.parts = cellfun(@(one) twinbench.scorers.refcoco.truth.read_expressions(one, run), gts, ...
                                  'UniformOutput', false);
            truth.names = twinbench.kit.part_names.names_of(run.origin.as_given(gts), 'split', {}, true);
        end

        function data = read(pred, run)
            %READ Read a prediction for each ground truth, and pool them.
            %   DATA has truth (all expressions; [] in a check without labels), boxes, answered, and
            %   is_spoilt, which marks the expressions with a record that was set aside. With labels
            %   it has other_frame: the box_format and box_scale that fit far better, if any.
            [truth, preds] = deal(run.truth(), as_several(pred));
            parts = cell(size(preds));
            if ~isempty(truth)
                parts = truth.parts;
            end
            if numel(preds) ~= numel(parts)
                error('twinbench:refcoco:splits', ...
                      'Give one prediction for each ground truth, in the same order.');
            end
            [boxes, answered, is_spoilt] = deal(cell(size(preds)));
            start = 0;
            for k = 1:numel(preds)
                [boxes{k}, answered{k}, is_spoilt{k}] = ...
                    twinbench.scorers.refcoco.predictions.read_prediction(preds{k}, parts{k}, run);
                boxes{k}.item = boxes{k}.item + start;
                start = start + numel(answered{k});
            end
            data = struct('truth', [], 'boxes', joined(boxes), 'answered', vertcat(answered{:}), ...
                          'is_spoilt', vertcat(is_spoilt{:}));
            if ~isempty(truth)
                data.truth = pooled(truth);
                run.note('missing-expressions', ~data.answered, data.truth.id, 'total', start);
                data.other_frame = twinbench.scorers.refcoco.mixups.note_mixups(data.boxes, data.truth, run);
            end
        end

        function parts = fingerprint(data)
            %FINGERPRINT The ids, which of them share an image, and the boxes and sizes in hundredths.
            truth = data.truth;
            [~, first, place] = unique(truth.image, 'first');
            shared = reshape(first(place), [], 1) .* ~cellfun('isempty', truth.image);
            parts = {truth.id, shared, [truth.box, truth.size] * 100};
        end

    end
end

function several = as_several(given)
    % Tell a cell of files, or of their contents, from one cell of records. A struct array of one is
    % a file's content only beside one that cannot be a record.
    several = {given};
    if iscell(given) && ~isempty(given)
        is_struct = cellfun('isclass', given, 'struct');
        is_whole = cellfun('isclass', given, 'char') | cellfun('isclass', given, 'cell');
        is_list = @(one) ~isscalar(one) || all(isfield(one, {'images', 'annotations'}));
        if all(is_whole) || (all(is_whole | is_struct) && any(cellfun(is_list, given(is_struct))))
            several = given(:)';
        end
    end
end

function expressions = pooled(truth)
    % Put each file's name before its ids, which repeat between files, and before its splits.
    parts = truth.parts;
    if isscalar(parts)
        expressions = parts{1};
        return
    end
    for k = 1:numel(parts)
        prefix = {[truth.names{k}, '/']};
        parts{k}.id = strcat(prefix, parts{k}.id);
        if all(strcmp(parts{k}.split, parts{k}.split{1}))
            parts{k}.split(:) = truth.names(k);
        else
            parts{k}.split = strcat(prefix, parts{k}.split);
        end
    end
    expressions = joined(parts);
end

function whole = joined(parts)
    parts = [parts{:}];
    for name = fieldnames(parts)'
        whole.(name{1}) = vertcat(parts.(name{1}));
    end
end
