function pages = read_pages(documents, folders)
    %READ_PAGES Each document's pages, from the first sidecar in FOLDERS. See also READ_SIDECAR.

    paths = repmat({''}, size(documents));
    for folder = folders
        files = twinbench.tables.icdar13.NamedFiles(folder{1}, '-glyphs.json');
        needed = cellfun('isempty', paths);
        paths(needed) = cellfun(@(name) files.path_of(name), documents(needed), ...
                                'UniformOutput', false);
    end
    missing = find(cellfun('isempty', paths), 1);
    if ~isempty(missing)
        error('twinbench:icdar13:noGlyphs', ...
              ['Scoring regions needs %s-glyphs.json, since MATLAB cannot read a PDF. Make it ', ...
               'with the command `twinbench tables glyphs FOLDER`. If the data set''s folder ', ...
               'is read-only, add `--output DIR` and name DIR in the option glyphs_dir.'], ...
              documents{missing});
    end
    pages = cellfun(@twinbench.tables.icdar13.read_sidecar, paths, 'UniformOutput', false);
end
