function seeded_faults()
    %SEEDED_FAULTS Break each rule. Exactly the lines with a remark must be logged.
    %   Beside them stand lines that come close, but that MATLAB accepts.
    bytes = uint8([1, 2]);
    pair = [1, 2];
    none = zeros(0, 1);
    record = struct('a', 1);

    x = bytes + bytes .* pair(1) - bytes(1) * pair(2);
    x = bytes(1) + pair;
    x = bytes + pair; % breaks integer-with-array
    x = ~pair .* bytes; % breaks integer-with-array
    x = -pair.^bytes; % breaks integer-with-array
    x = max(bytes, [], 2);
    x = max(bytes, pair); % breaks integer-with-array
    x = bitand(bytes, pair); % breaks integer-with-array
    x = bytes / single(2); % breaks integer-classes
    refused(@() mod(bytes, int32(2))); % breaks integer-classes
    refused(@() bytes * bytes'); % breaks integer-matrix-product

    for x = none'
    end
    for x = none % breaks loop-over-no-rows
    end
    x = isempty(none) || none;
    x = true && pair; % breaks logical-operand
    refused(@() pair || true); % breaks logical-operand
    x = pair(1:end);
    warning('off', 'Octave:colon-nonscalar-argument', 'local');
    x = 1:none; % breaks colon-operand
    x = 1:pair:3; % breaks colon-operand

    record.('b_1') = 1;
    record.('gAP@0.5') = 1; % breaks field-name
    record.(repmat('a', 1, 64)) = 1; % breaks field-name
    x = struct('7', 1); % breaks field-name
    x = cell2struct({1; 2}, {'a'; 'a'}); % breaks repeated-field

    refused(@() error('seed:fault', '%d and %s', 1, 'text'));
    refused(@() error('seed:fault', '%d and %d', pair)); % breaks array-in-message
    x = sprintf('%s%% %d %.*f', 'text', 1, 2, 0.5);
    x = sprintf('%g %d ', [0.5, 1, 2, 2.5]); % breaks fraction-as-integer

    x = ismember(bytes, pair) | ismember('a', {'a'});
    x = ismember(bytes, 'a'); % breaks set-classes
    x = cell2mat({1, 2});
    refused(@() cell2mat({1, true})); % breaks cell2mat-classes
    x = fullfile('a', {'b'});
    refused(@() fullfile('a', 1)); % breaks not-text
    refused(@() strsplit([], ',')); % breaks not-text
end

function refused(work)
    % Octave may refuse it too, but only after it is logged.
    try
        work();
    catch
    end
end
