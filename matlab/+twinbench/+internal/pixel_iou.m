function iou = pixel_iou(a, b)
    %PIXEL_IOU The IoU of the boxes in each row; 0 for an empty or inverted box.

    shared = twinbench.internal.pixel_overlap(a, b);
    iou = shared ./ (twinbench.internal.pixel_area(a) + twinbench.internal.pixel_area(b) - shared);
    iou(~(shared > 0)) = 0;
end
