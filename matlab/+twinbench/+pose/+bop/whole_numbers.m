function values = whole_numbers(tree, records, key, path)
    %WHOLE_NUMBERS Each record's id or count under KEY, which may be written as "12" or 12.0.

    nodes = tree.member(records, key);
    values = tree.numbers(nodes);
    is_text = tree.kinds(nodes) == '"';
    if any(is_text)
        % STR2DOUBLE would drop a comma.
        values(is_text) = str2double(strrep(tree.texts(nodes(is_text)), ',', '?'));
    end
    if ~isreal(values) || ~all(values >= 0 & values <= 999999999 & values == floor(values))
        error('twinbench:bop:truth', '%s: every entry needs %s, as a whole number from 0.', ...
              path, key);
    end
end
