classdef causes
    %CAUSES Why a system loses points: each cause, with the score that mending it alone would give.

    methods (Static)

        function builders = tables(find, draw)
            %TABLES The builders of causes and of the drawings' tables.
            %   FIND() gives a struct of metric (a key), its score, and causes: a struct array of what
            %   CAUSE returns. Of two that regain the same, the earlier comes first. DRAW(ROW, NAME) draws
            %   one of a cause's rows. Nothing is found or drawn until a table is asked for.
            losses = twinbench.core.Lazy(find);
            builders = struct('causes', @() cause_table(losses.value()));
            drawn = twinbench.kit.drawings.tables(@() worst_of_each(losses.value(), draw));
            for name = fieldnames(drawn)'
                builders.(name{1}) = drawn.(name{1});
            end
        end

        function one = cause(name, count, out_of, mended, rows)
            %CAUSE One kind of error. The catalog entry's explain.causes says what each NAME means.
            %   COUNT of OUT_OF things have it, such as boxes or cells. MENDED is the metric, were this
            %   cause alone put right. ROWS is what to draw for it, worst first.
            one = struct('name', name, 'count', count, 'out_of', out_of, 'mended', mended, 'rows', rows(:));
        end

    end
end

function [causes, regained] = ranked(losses)
    causes = losses.causes([losses.causes.count] > 0);
    regained = column_of(causes, 'mended') - losses.score;
    regained(~(abs(regained) >= twinbench.kit.items.noise())) = 0; % also where the metric is undefined
    order = twinbench.kit.items.largest_first(regained);
    causes = causes(order);
    regained = regained(order, 1);
end

function values = column_of(causes, field)
    values = reshape(double([causes.(field)]), [], 1);
end

function table = cause_table(losses)
    [causes, regained] = ranked(losses);
    table = struct('cause', {reshape({causes.name}, [], 1)}, 'count', column_of(causes, 'count'), ...
                   'out_of', column_of(causes, 'out_of'), ...
                   'metric', {repmat({losses.metric}, numel(causes), 1)}, ...
                   'mended', column_of(causes, 'mended'), 'regained', regained);
end

function caused = worst_of_each(losses, draw)
    % The causes take turns to add their worst item that is not yet drawn.
    [most_drawn, most_of_a_cause] = deal(12, 4);
    causes = ranked(losses);
    tried = zeros(size(causes));
    [caused, items, places] = deal(cell(0, 2), {}, []);
    % The first three get a turn ahead, or many small causes would take most drawings.
    n = numel(causes);
    for place = [1:min(n, 3), repmat(1:n, 1, most_of_a_cause - 1), 4:n]
        cause = causes(place);
        while numel(items) < most_drawn && tried(place) < min(numel(cause.rows), most_drawn)
            tried(place) = tried(place) + 1;
            drawing = draw(cause.rows(tried(place)), cause.name);
            if ~any(strcmp(drawing.item, items))
                caused(end + 1, :) = {cause.name, drawing}; %#ok<AGROW>
                items{end + 1} = drawing.item; %#ok<AGROW>
                places(end + 1) = place; %#ok<AGROW>
                break
            end
        end
    end
    [~, order] = sort(places);
    caused = caused(order, :);
end
