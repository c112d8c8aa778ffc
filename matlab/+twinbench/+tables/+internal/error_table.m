function content = error_table(counts, relations, totals)
    %ERROR_TABLE The sums of COUNT_VERDICTS, with what each is out of.
    %   For structure, RELATIONS lists the wrong ones by kind and direction, and TOTALS has the
    %   numbers of true and of predicted relations.

    content.error = [twinbench.tables.internal.error_names(), {'right'}]';
    content.count = cellfun(@(name) sum(counts.(name)), content.error);
    wholes = [sum(counts.true_tables); sum(counts.predicted_tables)];
    content.out_of = wholes(1 + strcmp(content.error, 'spurious'));
    if nargin < 2
        return
    end
    kinds = {'missed', 'false'};
    for k = 1:2
        for direction = {'horizontal', 'vertical'}
            content.error{end + 1} = sprintf('%s %s relation', kinds{k}, direction{1});
            content.count(end + 1) = nnz(strcmp(relations.kind, kinds{k}) & ...
                                         strcmp(relations.direction, direction{1}));
            content.out_of(end + 1) = totals(k);
        end
    end
end
