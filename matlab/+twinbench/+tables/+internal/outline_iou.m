function iou = outline_iou(a, i, b, j, one_direction)
    %OUTLINE_IOU The IoU of the measured outlines A(I) and B(J), for columns I and J.
    %   It is rounded to 12 decimals, so that a value on a threshold stays there whatever the
    %   slopes. ONE_DIRECTION leaves out the lobes that wind the minority way.

    shared = twinbench.tables.internal.box_overlap(a.boxes(i, :), b.boxes(j, :));
    hard = shared > 0 & ~(a.is_box(i, 1) & b.is_box(j, 1));
    shared(hard) = twinbench.tables.internal.common_area({a, b}, [i(hard, 1), j(hard, 1)], ...
                                                         one_direction);
    either = a.area(i, 1 + one_direction) + b.area(j, 1 + one_direction) - shared;
    iou = floor(shared ./ either * 1e12 + 0.5) / 1e12;
    iou(either <= 0) = 0;
end
