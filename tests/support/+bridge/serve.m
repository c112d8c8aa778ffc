function serve(request_file, reply_file)
    %SERVE Answer one request from bridge.py with a value or an error.
    try
        send(reply_file, struct('value', {answer(receive(request_file))}));
    catch failure
        frames = arrayfun(@(frame) sprintf('\n  %s, line %d', frame.name, frame.line), ...
                          failure.stack, 'UniformOutput', false);
        reply.error = struct('identifier', failure.identifier, 'message', failure.message, ...
                             'stack', ['', frames{:}]);
        send(reply_file, reply);
    end
end

function value = answer(request)
    switch request.action
        case 'call'
            value = cell(1, request.output_count);
            if isempty(value)
                feval(str2func(request.name), request.args{:});
            else
                [value{:}] = feval(str2func(request.name), request.args{:});
            end
        case 'run'
            names = fieldnames(request.variables);
            for k = 1:numel(names)
                assignin('base', names{k}, request.variables.(names{k}));
            end
            value = evalc('evalin(''base'', request.code);');
        case 'get'
            value = evalin('base', request.expression);
    end
end

function value = receive(path)
    file = fopen(path, 'r', 'ieee-le');
    cleanup = onCleanup(@() fclose(file));
    value = bridge.read_value(file);
end

function send(path, value)
    file = fopen(path, 'w', 'ieee-le');
    cleanup = onCleanup(@() fclose(file));
    bridge.write_value(file, value);
end
