function report = load_report(path)
    %LOAD_REPORT Open a report that report.save wrote, in either language, with its tables.
    %   REPORT = twinbench.load_report(PATH)
    %
    %   See also twinbench.Report, twinbench.compare.

    path = twinbench.core.values.plain_text(path);
    twinbench.formats.files.require_file(path);
    try
        content = load(path, '-mat');
        if content.twinbench_format ~= 1
            error('twinbench:saved:version', ...
                  '%s is a saved report of format %g. Use a newer twinbench.', ...
                  path, content.twinbench_format);
        end
        fields = report_fields(reshape(content.report, 1, []), path);
        fields.tables = structfun(@builder, content.tables, 'UniformOutput', false);
        fields.source = twinbench.core.paths.absolute(path);
        report = twinbench.Report(fields);
    catch failure
        if strcmp(failure.identifier, 'twinbench:saved:version')
            rethrow(failure);
        end
        error('twinbench:saved:content', ...
              '%s is not a report saved by twinbench, or is damaged.', path);
    end
end

function fields = report_fields(bytes, path)
    % JSONDECODE rewrites keys and misrounds decimals, so it reads only what has neither.
    plain = jsondecode(twinbench.core.interpreter.from_utf8(bytes));
    tree = twinbench.formats.JsonTree(path, [], bytes);
    fields = struct('benchmark', plain.benchmark, 'protocol', plain.protocol, ...
                    'signature', plain.signature);
    fields.options = structfun(@(value) reshape(value, 1, []), plain.options, ...
                               'UniformOutput', false);
    fields.notes = [struct('code', cell(0, 1), 'count', [], 'message', []); plain.notes];
    [nodes, ~, fields.keys] = tree.members(tree.member(1, 'metrics'));
    fields.values = tree.numbers(nodes);
    if isfield(plain, 'intervals')
        [nodes, ~, keys] = tree.members(tree.member(1, 'intervals'));
        ends = num2cell(tree.matrices(nodes, 2), 2);
        fields.intervals = struct('keys', {keys'}, 'values', {ends'});
        fields.resampling = plain.resampling;
    end
end

function build = builder(stored)
    content = structfun(@restored, stored, 'UniformOutput', false);
    assert(isscalar(unique(structfun(@numel, content))), 'The columns are of unequal length.');
    build = @() content;
end

function column = restored(stored)
    if isstruct(stored)
        lengths = double(stored.lengths(:));
        starts = twinbench.core.groups.starts_of(lengths);
        column = twinbench.formats.text.span_texts(stored.utf8, starts, lengths);
    elseif islogical(stored)
        column = stored(:);
    else
        column = double(stored(:));
    end
end
