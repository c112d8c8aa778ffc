function truth = one_class(truth, name)
    %ONE_CLASS The true poses of one class.

    if ~any(strcmp(name, truth.classes))
        error('twinbench:stereobj:noMatch', '%s has no class ''%s''. It has: %s.', ...
              truth.source, name, strjoin(truth.classes', ', '));
    end
    truth.classes = {name};
    truth.rows = twinbench.core.groups.take(truth.rows, strcmp(name, truth.rows.class));
end
