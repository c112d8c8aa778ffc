classdef json_columns
    %JSON_COLUMNS JSON for a RecordList: by the native scan where that will do, and else as a JsonTree.

    methods (Static)

        function tree = read_columns(path, run)
            %READ_COLUMNS A JSON file as a ScannedTree, or as the JsonTree that is its portable twin.
            data = twinbench.formats.text.read_bytes(path, run);
            tree = twinbench.formats.json_columns.parse_columns(data, path, run);
        end

        function tree = parse_columns(data, path, run)
            %PARSE_COLUMNS READ_COLUMNS of a file whose text is the uint8 row DATA.
            scan = native_scan(run);
            tree = [];
            if ~isempty(scan)
                tree = scanned(data, scan, false);
            end
            if isempty(tree)
                tree = twinbench.formats.JsonTree(path, run, data);
            end
        end

        function tree = scan_numbered(path, run)
            %SCAN_NUMBERED Scan a file whose objects may have ids for keys, and take those as numbered lists.
            %   TREE is [] unless the native scan can read it as it lies. json.read_json reads any other.
            scan = native_scan(run);
            tree = [];
            if ~isempty(scan)
                tree = scanned(twinbench.formats.files.read_raw(path), scan, true);
            end
        end

    end
end

function scan = native_scan(run)
    choice = twinbench.kernels.backends.choose('columns', {'backend', run.options.backend}, false, true);
    scan = choice.mex;
end

function tree = scanned(data, scan, numbered)
    % [] for whatever the general reader must mend, or explain.
    tree = [];
    [layout, kinds, values, texts] = scan(data, double(numbered));
    if isempty(layout)
        return
    end
    try
        strings = twinbench.formats.JsonTree('', [], texts);
    catch failure
        if ~twinbench.core.Run.is_about_input(failure)
            rethrow(failure);
        end
        return
    end
    tree = twinbench.formats.ScannedTree(layout', kinds, values, strings);
end
