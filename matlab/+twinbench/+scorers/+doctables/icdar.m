classdef icdar
    %ICDAR The tables of the structure files of the ICDAR 2013 Table Competition.

    methods (Static)

        function contents = read_icdar(paths, run)
            %READ_ICDAR Each file's tables as a cell, or [] if it is set aside. A table's regions share a
            %   grid.
            documents = cell(size(paths));
            for k = 1:numel(paths)
                try
                    bytes = twinbench.formats.xml.read_xml_bytes(paths{k}, run);
                    documents{k} = twinbench.formats.xml.parse_xml(bytes, paths{k});
                catch failure
                    if strcmp(failure.identifier, ...
                              'twinbench:xml:malformed')  % Each parser words it otherwise.
                        message = [paths{k}, ' is not well-formed XML. Write it with an XML library.'];
                        run.set_aside('xml:malformed', 1, @(~) message);
                    else
                        run.set_aside_error(failure);
                    end
                end
            end
            tree = twinbench.formats.XmlTree(paths, documents);
            tables = tree.named('table');
            [regions, table] = tree.children(tables, 'region');
            [cells, region] = tree.children(regions, 'cell');
            shift = [numbers(tree, regions, 'row-increment', 0), numbers(tree, regions, 'col-increment', 0)];
            first = [tree.numbers(cells, 'start-row'), tree.numbers(cells, 'start-col')];
            last = [numbers(tree, cells, 'end-row', first(:, 1)), ...
                    numbers(tree, cells, 'end-col', first(:, 2))];

            in_file = @(elements) twinbench.core.groups.sum_by(tree.document(elements), 1, numel(paths));
            is_parsed = in_file(tree.roots()) > 0;
            is_known = in_file([tables; intersect(tree.roots(), tree.named('document'))]) > 0;
            faulty = [regions(~are_indices(shift), 1); cells(~are_indices([first, last]), 1)];
            is_sound = is_known & in_file(faulty) == 0 & in_file(cells) == in_file(tree.named('cell'));
            template = ['%s: the nesting must be document, table, region, cell, content. Each cell ', ...
                        'needs start-row and start-col, and rows, columns and increments must be ', ...
                        'whole numbers.'];
            run.set_aside('doctables:page', is_parsed & ~is_sound, @(k) sprintf(template, paths{k}));
            file = tree.document(cells, 1);
            run.note('misnamed-ends', ...
                     twinbench.kit.xml_cells.misnamed_ends(tree, cells) & is_sound(file, 1), ...
                     @(k) twinbench.formats.files.file_name(paths{file(k)}));

            holders = tree.first_descendant(cells, 'content');
            holders(holders == 0) = cells(holders == 0);
            ranges = [first, last + 1] + shift(region, [1, 2, 1, 2]);
            items = twinbench.scorers.doctables.page_items.of_tables(table(region, 1), ranges, ...
                                                                     tree.texts(holders), ...
                                                                     numel(tables));
            contents = mat2cell(items, in_file(tables), 1);
            contents(~is_sound) = {[]};
        end

    end
end

function values = numbers(tree, elements, name, default)
    [values, is_given] = tree.numbers(elements, name);
    default = default + zeros(size(values));
    values(~is_given) = default(~is_given);
end

function marked = are_indices(values)
    marked = all(abs(values) <= twinbench.core.catalog.limit('index') & values == floor(values), 2);
end
