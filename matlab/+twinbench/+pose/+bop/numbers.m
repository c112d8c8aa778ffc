function values = numbers(tree, records, key, path, count)
    %NUMBERS Each record's finite number under KEY, or its list of COUNT of them.

    nodes = tree.member(records, key);
    if nargin < 5
        values = tree.numbers(nodes);
        wanted = 'a finite number';
    else
        values = tree.matrices(nodes, count);
        wanted = sprintf('a list of %d finite numbers', count);
    end
    if ~all(abs(values(:)) <= 1e70)
        error('twinbench:bop:truth', '%s: every entry needs %s, as %s.', path, key, wanted);
    end
end
