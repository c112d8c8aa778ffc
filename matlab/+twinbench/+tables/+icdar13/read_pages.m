function pages = read_pages(documents, folders)
    %READ_PAGES Each document's pages, from the first sidecar in FOLDERS. See also READ_SIDECAR.

    remedy = ['with the command `twinbench tables glyphs FOLDER`. If the data set''s folder ', ...
              'is read-only, add `--output DIR` and name DIR in the option glyphs_dir.'];
    paths = first_paths(documents, folders, '-glyphs.json');
    missing = find(cellfun('isempty', paths), 1);
    if ~isempty(missing)
        error('twinbench:icdar13:noGlyphs', ...
              ['Scoring regions needs %s-glyphs.json, since MATLAB cannot read a PDF. ', ...
               'Make it %s'], documents{missing}, remedy);
    end
    [pages, stamps] = cellfun(@twinbench.tables.icdar13.read_sidecar, paths, ...
                              'UniformOutput', false);
    stamped = find(~cellfun('isempty', stamps));
    if isempty(stamped)
        return
    end
    pdfs = first_paths(documents(stamped), folders, '.pdf');
    for k = reshape(find(~cellfun('isempty', pdfs)), 1, [])
        if ~isequal(stamps{stamped(k)}, stamp_of(twinbench.formats.files.read_raw(pdfs{k})))
            error('twinbench:icdar13:staleGlyphs', ...
                  '%s was made from another PDF than %s. Write it again %s', ...
                  paths{stamped(k)}, pdfs{k}, remedy);
        end
    end
end

function paths = first_paths(documents, folders, ending)
    paths = repmat({''}, size(documents));
    for k = 1:numel(folders)
        files = twinbench.tables.icdar13.NamedFiles(folders{k}, ending);
        needed = cellfun('isempty', paths);
        paths(needed) = cellfun(@(name) files.path_of(name), documents(needed), ...
                                'UniformOutput', false);
    end
end

function stamp = stamp_of(bytes)
    % The size and the Adler-32, in pieces whose sums doubles hold exactly.
    piece = 2^20;
    sums = [1, 0];
    for start = 1:piece:numel(bytes)
        running = sums(1) + cumsum(double(bytes(start:min(start + piece - 1, end))));
        sums = mod([running(end), sums(2) + sum(running)], 65521);
    end
    stamp = [numel(bytes); sums(2) * 65536 + sums(1)];
end
