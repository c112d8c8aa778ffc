function [horizontal, vertical] = run_lines(pixels)
    %RUN_LINES Each long run of dark pixels in a grey or RGB page, as rows (x1, y1, x2, y2) from 0.

    dark_below = 200;
    if size(pixels, 3) == 3
        grey = single(reshape(pixels, [], 3)) * [299; 587; 114] + 500;
        dark = reshape(grey < 1000 * dark_below, size(pixels, 1), []);
    else
        dark = pixels < uint8(dark_below);
    end
    vertical = runs_in_columns(dark);
    horizontal = runs_in_columns(dark');
    horizontal = horizontal(:, [2, 1, 4, 3]);
end

function ends = runs_in_columns(dark)
    shortest_run = 30;
    margin = false(1, size(dark, 2));
    flat = reshape([margin; dark; margin], [], 1);
    changes = reshape(find(flat(2:end) ~= flat(1:end - 1)) - 1, 2, [])';
    changes = changes(changes(:, 2) - changes(:, 1) >= shortest_run, :);
    height = size(dark, 1) + 2;
    column = floor(changes(:, 1) / height);
    ends = [column, changes(:, 1) - column * height, column, changes(:, 2) - column * height - 1];
end
