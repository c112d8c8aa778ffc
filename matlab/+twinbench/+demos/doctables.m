function doctables(~, ~)
    %DOCTABLES Synthetic pages with several tables, as parsers and vision-language models write them.

    crops = '<table><tr><td>Crop</td><td>Sown</td></tr><tr><td>Oats</td><td>09:30</td></tr></table>';
    ports = '<table><tr><td>Port</td><td>Ships</td></tr><tr><td>Oslo</td><td>41</td></tr></table>';
    fprintf('== All tables of synthetic pages ==\n');
    names = {'farm', 'harbour', 'letter'};
    pages = {sprintf('# Sowing\n\n%s', crops), sprintf('%s\n\n%s', ports, crops), 'Dear Ann,'};
    gt = struct('name', names, 'content', pages);
    % Your model goes here. This one writes Markdown and LaTeX, and invents a table.
    pipes = sprintf('| Crop | Sown |\n|---|---|\n| Oats | 09:30 |');
    latex = '\begin{tabular}{ll} Port & Ships \\ Oslo & 47 \end{tabular}';
    pages = {pipes, sprintf('%s\n\n%s', crops, latex), sprintf('| Dear |\n|---|\n| Ann |')};
    pred = struct('name', names, 'content', pages);

    fprintf('\n-- What each quirk of OmniDocBench''s score is worth\n');
    disp(twinbench.audit('doctables', pred, gt));

    fprintf('\n-- What became of each table under strict\n');
    report = twinbench.evaluate('doctables', pred, gt, 'protocol', 'strict');
    tables = report.table('tables');
    lines = [tables.page, tables.outcome]';
    fprintf('%s: %s\n', lines{:});

    fprintf('\n-- A reward for each of three answers to one page\n');
    answers = {pipes, sprintf('%s\n| Rye | 7 |', pipes), '?'};
    fprintf('%.6f\n', twinbench.tables.doctables(answers, {crops, crops, crops}, 'protocol', 'strict'));
end
