function icdar13(~, scratch)
    %ICDAR13 ICDAR 2013 from a detector's output to scores, on a synthetic page with two tables.
    %   It writes results into the empty folder SCRATCH and scores them.

    fprintf('== ICDAR 2013 on the synthetic sample ==\n');
    % The sample has farm-glyphs.json, which `twinbench tables glyphs` made from farm.pdf.
    data = fullfile(twinbench.core.paths.shared_folder(), 'sample', 'icdar13');
    results = fullfile(scratch, 'results');

    fprintf('\n-- Write regions\n');
    % Your detector goes here. This one saw the page at 150 dpi, 1650 pixels high. Its first box is
    % right, its second takes in the caption, and its third is the page's footer.
    pixels = [150, 225, 825, 338; 150, 480, 600, 638; 140, 1500, 320, 1550];
    boxes = twinbench.tables.pixels_to_points(pixels, 150, 1650);
    pages = [1; 1; 1];
    paths = twinbench.tables.write_icdar13(results, ...
                                           struct('name', 'farm', 'regions', [pages, boxes]));
    [~, name, extension] = fileparts(paths{1});
    fprintf('Wrote %s%s.\n', name, extension);

    fprintf('\n-- Score the regions under both protocols\n');
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('icdar13', results, data, 'protocol', protocol{1});
        fprintf('%s: f1 is %.4f and cascade/f1 is %.4f.\n', ...
                protocol{1}, report.metrics('f1'), report.metrics('cascade/f1'));
    end
    disp(report);

    fprintf('\n-- Write and score structure\n');
    % This recogniser misses the first table, and merges the two cells of the second's last row.
    found.page = 1;
    found.spans = [0, 0, 0, 0; 0, 1, 0, 1; 1, 0, 1, 0; 1, 1, 1, 1; 2, 0, 2, 1];
    found.texts = {'Month', 'Rain', 'May', '48', 'June 61'};
    twinbench.tables.write_icdar13(results, struct('name', 'farm', 'tables', found), 'str');
    for protocol = {'published', 'strict'}
        report = twinbench.evaluate('icdar13', results, data, 'task', 'str', ...
                                    'protocol', protocol{1});
        fprintf('%s: f1 is %.4f.\n', protocol{1}, report.metrics('f1'));
    end
    fprintf('The published tool lets the first true table take the only result, which it shares\n');
    fprintf('nothing with. Under strict, these relations are false:\n');
    relations = report.table('relations');
    for k = find(strcmp(relations.kind, 'false'))'
        fprintf('  %s: %s, %s\n', relations.direction{k}, relations.first{k}, relations.second{k});
    end
end
