classdef progress
    %PROGRESS Show how far slow work has come, where someone is watching.
    %   Octave keeps one line on standard error. MATLAB's desktop gets a waitbar, because its command
    %   window can erase only backwards, which would eat what a user's model has printed meanwhile.

    methods (Static)

        function advance = start(description, total)
            %START Return ADVANCE(AMOUNT), which counts work towards TOTAL (Inf if that is unknown).
            %   The work shows at the first ADVANCE after a second. It goes when the total is reached
            %   or ADVANCE is cleared, as by an error. Pieces of work may nest.
            advance = @(~) [];
            if is_watched()
                id = board('open', description, total);
                closer = onCleanup(@() board('close', id));
                advance = @(amount) add_work(id, amount, closer);
            end
        end

    end
end

function answer = is_watched()
    if twinbench.core.interpreter.is_octave()
        % Octave has no isatty. A terminal is a character device, but so is /dev/null.
        [stream, failed] = stat(stderr);
        is_terminal = ~failed && stream.modestr(1) == 'c' && ~isequal(stream, stat('/dev/null'));
        answer = is_terminal || isguirunning();
    else
        % Without the desktop, MATLAB cannot tell a terminal from a batch job's log.
        answer = usejava('desktop');
    end
end

function add_work(id, amount, ~)
    % The last argument is the closer, which lives as long as the handle that holds it.
    board('advance', id, amount);
end

function id = board(action, varargin)
    % Keep the open pieces of work, outermost first, and redraw a few times a second.
    persistent open_work last_id last_drawn
    if isempty(last_id)
        open_work = struct('id', {}, 'description', {}, 'total', {}, 'done', {}, 'started', {});
        [last_id, last_drawn] = deal(0, tic());
    end
    if strcmp(action, 'open')
        last_id = last_id + 1;
        id = last_id;
        open_work(end + 1) = struct('id', id, 'description', varargin{1}, 'total', varargin{2}, ...
                                    'done', 0, 'started', tic());
        return
    end
    k = find([open_work.id] == varargin{1});
    if isempty(k)
        return
    end
    is_over = strcmp(action, 'close');
    if ~is_over
        open_work(k).done = open_work(k).done + varargin{2};
        is_over = open_work(k).done >= open_work(k).total;
    end
    is_due = toc(last_drawn) >= 0.2;
    if is_over
        is_due = is_slow(open_work(k));
        open_work(k) = [];
    end
    if is_due
        draw(open_work(arrayfun(@(work) is_slow(work), open_work)));
        last_drawn = tic();
    end
end

function answer = is_slow(work)
    quiet_seconds = 1;
    answer = toc(work.started) >= quiet_seconds;
end

function draw(shown)
    text = '';
    if ~isempty(shown)
        text = strjoin(arrayfun(@(work) work_text(work), shown, 'UniformOutput', false), ' | ');
    end
    if twinbench.core.interpreter.is_octave()
        draw_line(text);
    else
        draw_window(text, shown);
    end
end

function text = work_text(work)
    seconds = toc(work.started);
    if isinf(work.total) || work.done == 0
        text = sprintf('%s: %s', work.description, clock_text(seconds));
    else
        share = work.done / work.total;
        text = sprintf('%s: %d%%, %s left', work.description, floor(100 * share), ...
                       clock_text(seconds / share - seconds));
    end
end

function text = clock_text(seconds)
    text = sprintf('%d:%02d', floor(round(seconds) / 60), mod(round(seconds), 60));
end

function draw_line(text)
    persistent drawn_length
    % A line that wraps could not be erased.
    text = text(1:min(end, 79));
    if ~isempty(text) || any(drawn_length)
        fprintf(2, '%s', [char(13), blanks(max([drawn_length, 0])), char(13), text]);
    end
    drawn_length = numel(text);
end

function draw_window(text, shown)
    persistent window
    % A window that the user has closed stays closed until the work ends.
    is_open = ~isempty(window) && ishghandle(window);
    if isempty(shown)
        if is_open
            close(window);
        end
        window = [];
    elseif isempty(window)
        window = waitbar(shown(1).done / shown(1).total, text, 'Name', 'twinbench');
    elseif is_open
        waitbar(shown(1).done / shown(1).total, window, text);
    end
end
