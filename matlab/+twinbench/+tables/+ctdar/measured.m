function layout = measured(layout)
    %MEASURED A layout whose tables and cells have their bounding boxes and areas.

    layout.tables = twinbench.kit.polygons.measure_outlines(layout.tables);
    layout.cells = twinbench.kit.polygons.measure_outlines(layout.cells);
end
