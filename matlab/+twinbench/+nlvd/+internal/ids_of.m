function ids = ids_of(map)
    %IDS_OF The ids of a struct with fields x<id>, as a column in field order.

    names = fieldnames(map);
    ids = reshape(sscanf(['', names{:}], 'x%f'), [], 1);
    if numel(ids) ~= numel(names)
        error('twinbench:nlvd:annotationLayout', ...
              'The keys of the annotations must be whole numbers.');
    end
end
