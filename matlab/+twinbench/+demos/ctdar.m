function ctdar(~, root)
    %CTDAR cTDaR from boxes to scores. Rows and columns count from 0, as in the files.
    %   It writes and scores synthetic pages in the empty folder ROOT.

    gt = fullfile(root, 'gt');
    results = fullfile(root, 'results');
    fprintf('== cTDaR on synthetic pages ==\n');
    fprintf('\n-- Write the ground truth and a toy system''s results\n');
    twinbench.tables.write_ctdar(gt, grid_pages(0));
    % Your model goes here. This one draws each row of cells further off than the last.
    paths = twinbench.tables.write_ctdar(results, grid_pages(4));
    fprintf('Wrote %d pages, with 1, 2 and 3 tables.\n', numel(paths));

    fprintf('\n-- Track A: find the tables\n');
    report = twinbench.evaluate('ctdar', results, gt, 'track', 'A');
    fprintf('The weighted F1 is %.6f.\n', report.metrics('wavg_f1'));

    fprintf('\n-- Track B2: recognise their structure, under both protocols\n');
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('ctdar', results, gt, 'track', 'B2', 'protocol', protocol{1});
        disp(report);
        fprintf('\n');
    end
    fprintf('The strict weighted F1 is %.6f.\n', report.metrics('wavg_f1'));
end

function pages = grid_pages(slip)
    % Tables of 4 by 3 cells, in which each row starts SLIP pixels further right.
    row = floor((0:11)' / 3);
    col = mod((0:11)', 3);
    pages = struct('name', {'page1', 'page2', 'page3'}, 'tables', []);
    tables = struct('outline', {}, 'cells', {}, 'spans', {});
    for n = 1:3
        top = 200 * (n - 1);
        x = 80 * col + slip * row;
        y = top + 30 * row;
        tables(n) = struct('outline', [0, top, 240, top + 120], ...
                           'cells', [x, y, x + 80, y + 30], 'spans', [row, col]);
        pages(n).tables = tables;
    end
end
