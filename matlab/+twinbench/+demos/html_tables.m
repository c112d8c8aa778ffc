function html_tables(~, ~)
    %HTML_TABLES TEDS and GriTS on synthetic tables in HTML and Markdown.

    page = '<html><body><table><thead>%s</thead><tbody>%s</tbody></table></body></html>';
    head = '<tr><td>Dose</td><td>Mean</td></tr>';
    body = {'<tr><td>low</td><td>1.5</td></tr>', '<tr><td>high</td><td>2.5</td></tr>'};
    fprintf('== TEDS and GriTS on synthetic tables ==\n');
    truth = sprintf(page, head, [body{:}]);
    short = sprintf(page, head, body{1});

    fprintf('\n-- One pair: the prediction has lost a row\n');
    fprintf('TEDS is %.6f.\n', twinbench.tables.teds(short, truth));
    metrics = twinbench.tables.grits(short, truth);
    fprintf('GriTS-Con is %.6f.\n', metrics.grits_con);

    fprintf('\n-- A set of tables, under both protocols\n');
    % Your model goes here. This one loses a row, misreads a digit, and once answers in Markdown.
    names = {'short', 'typo', 'pipes'};
    pipes = sprintf('| Dose | Mean |\n|---|---|\n| low | 1.5 |\n| high | 2.5 |');
    pred = struct('name', names, 'html', {short, strrep(truth, '2.5', '2.6'), pipes});
    gt = struct('name', names, 'html', truth);
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('teds', pred, gt, 'protocol', protocol{1});
        disp(report);
        fprintf('\n');
    end
    items = report.table('items');
    lines = [items.item, items.outcome]';
    fprintf('%s: %s\n', lines{:});

    fprintf('\n-- The same tables under GriTS\n');
    disp(twinbench.evaluate('grits', pred, gt, 'protocol', 'strict'));
end
