classdef glyphs
    %GLYPHS Get each document's glyphs from its sidecar, NAME-glyphs.json.

    methods (Static)

        function pages = read_pages(documents, folders, ~)
            %READ_PAGES Each document's pages, from the first sidecar in FOLDERS.
            remedy = ['with the command `twinbench tables glyphs FOLDER`. If the data set''s folder ', ...
                      'is read-only, add `--output DIR` and name DIR in the option glyphs_dir.'];
            paths = first_paths(documents, folders, '-glyphs.json');
            missing = find(cellfun('isempty', paths), 1);
            if ~isempty(missing)
                error('twinbench:icdar13:noGlyphs', ...
                      ['Scoring regions needs %s-glyphs.json, since MATLAB cannot read a PDF. ', ...
                       'Make it %s'], documents{missing}, remedy);
            end
            [pages, stamps] = deal(cell(size(paths)));
            advance = twinbench.core.progress.start('Reading glyphs', numel(paths));
            for k = 1:numel(paths)
                [pages{k}, stamps{k}] = read_sidecar(paths{k});
                advance(1);
            end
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

    end
end

function paths = first_paths(documents, folders, ending)
    paths = repmat({''}, size(documents));
    for k = 1:numel(folders)
        files = twinbench.scorers.icdar13.NamedFiles(folders{k}, ending);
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

function [pages, stamp] = read_sidecar(path)
    % The pages of a NAME-glyphs.json, as a struct column.
    % width and height are the media box's before rotation; x and y are columns of glyph centres,
    % in points from the lower left of the page as displayed. STAMP is the size and checksum of
    % the PDF that it was made from, or [] if it does not say.

    known_version = 1;
    content = twinbench.formats.json.read_json(path);
    if ~isstruct(content) || ~isscalar(content) || ~isfield(content, 'version')
        refuse(path, 'it has no version');
    end
    if ~isnumeric(content.version) || ~isequal(content.version, known_version)
        error('twinbench:icdar13:glyphsVersion', ...
              ['%s is a glyph file of version %s, but this release reads version %d. Upgrade ', ...
               'twinbench, or write it again with `twinbench tables glyphs FOLDER`.'], ...
              path, twinbench.core.values.describe(content.version), known_version);
    end
    if ~all(isfield(content, {'scale', 'pages'})) || ~is_number(content.scale) || ...
            content.scale == 0 || isempty(content.pages)
        refuse(path, 'it needs a scale above 0 and a list of pages');
    end

    stamp = [];
    if isfield(content, 'pdf')
        stamp = content.pdf;
        if ~isnumeric(stamp) || ~isequal(size(stamp), [2, 1]) || ~all(stamp >= 0 & stamp < Inf)
            refuse(path, 'pdf must be a size and a checksum');
        end
    end

    pages = twinbench.core.values.as_cells(content.pages);
    for k = 1:numel(pages)
        record = pages{k};
        if ~is_sound(record)
            refuse(path, sprintf(['page %d needs width, height, rotate, and y, n and dx that ', ...
                                  'fit together'], k));
        end
        y = record.y(:);
        shifted = isfield(record, 'shifted') && record.shifted;
        pages{k} = struct('width', record.width, 'height', record.height, ...
                          'rotate', record.rotate, 'shifted', shifted, ...
                          'x', cumsum(record.dx(:)) / content.scale, ...
                          'y', y(twinbench.core.groups.expand([], record.n), 1) / content.scale);
    end
    pages = vertcat(pages{:});
end

function sound = is_sound(record)
    sound = isstruct(record) && isscalar(record) && ...
        all(isfield(record, {'width', 'height', 'rotate', 'y', 'n', 'dx'})) && ...
        is_number(record.width) && is_number(record.height) && is_number(record.rotate) && ...
        any(record.rotate == [0, 90, 180, 270]) && ...
        are_whole(record.y) && are_whole(record.n) && are_whole(record.dx) && ...
        numel(record.y) == numel(record.n) && all(record.n >= 0) && ...
        sum(record.n) == numel(record.dx) && ...
        (~isfield(record, 'shifted') || (islogical(record.shifted) && isscalar(record.shifted)));
end

function answer = is_number(value)
    answer = isnumeric(value) && isscalar(value) && value >= 0 && value < Inf;
end

function answer = are_whole(values)
    answer = isnumeric(values) && size(values, 2) <= 1 && ...
        all(values == fix(values) & abs(values) < flintmax);
end

function refuse(path, reason)
    error('twinbench:icdar13:glyphs', ...
          ['%s is not a sound glyph file: %s. Write it again with ', ...
           '`twinbench tables glyphs FOLDER`.'], path, reason);
end
