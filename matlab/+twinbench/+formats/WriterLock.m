classdef WriterLock < handle
    %WRITERLOCK Keep a second process from writing to a file that grows during a long run.
    %   LOCK = WriterLock(PATH) is this process's sole right to write to PATH, whose folder is
    %   created if need be. It lasts until LOCK.release(), or the end of the object or process. One
    %   process may hold several for one file. If another process holds it, in MATLAB or Python, the
    %   error is twinbench:file:locked.
    %
    %   A writer leaves an empty, hidden claim beside the file, and only then looks for the claims of
    %   others, so that of two writers at least one sees the other. A claim is named
    %   .FILE.PID-START-TOKEN.LANGUAGE.lock. START is when Linux started the process, which tells it
    %   from a later one with the same id, and 0 on other systems. MATLAB has no file locks, so a
    %   claim holds as long as its process runs on this machine. The next writer deletes any other.

    properties (Access = private)
        claim = ''
    end

    methods

        function self = WriterLock(path)
            %WRITERLOCK Claim the file.
            [folder, name, extension] = fileparts(twinbench.core.paths.absolute(path));
            prefix = ['.', name, extension, '.'];
            process = [own_id(), max(0, start_of(own_id()))];
            [~, token] = fileparts(tempname());
            token = regexprep(token, '\W', '');
            own_name = sprintf('%s%d-%d-%s.matlab.lock', prefix, process, token(max(1, end - 7):end));
            for attempt = 0:5
                % Two that start together both step back, and then one of them comes first. The
                % token decides how long, since RAND would disturb the user's seeded numbers.
                if attempt > 0
                    pause(attempt * mod(sum(double(token)) * attempt + process(1), 40) / 1000);
                end
                self.claim = fullfile(folder, own_name);
                create_claim(self.claim, path);
                rival = find_rival(folder, prefix, process);
                if isempty(rival)
                    return
                end
                self.release();
            end
            error('twinbench:file:locked', ...
                  ['Another process (id %d) is writing %s. Let it finish or stop it, or write to ', ...
                   'another file. The file is unchanged.'], rival, path);
        end

        function release(self)
            %RELEASE Let other processes write. Calling it again does nothing.
            remove_claim(self.claim);
            self.claim = '';
        end

        function delete(self)
            %DELETE Release the file when the object goes.
            self.release();
        end

    end
end

function create_claim(claim, path)
    if ~isfolder(fileparts(claim))
        [~, ~] = mkdir(fileparts(claim));
    end
    [file, reason] = fopen(claim, 'w');
    if file < 0
        error('twinbench:file:write', 'Cannot write %s: %s.', path, reason);
    end
    fclose(file);
end

function remove_claim(claim)
    try
        twinbench.formats.output.remove_file(claim);
    catch
        % A claim that cannot be deleted stops holding when its process ends.
    end
end

function rival = find_rival(folder, prefix, process)
    % The id of another process that claims the file, or []. Dead writers' claims are cleared.
    if twinbench.core.interpreter.is_octave()
        names = readdir(folder);
    else
        listing = dir(folder);
        names = {listing.name};
    end
    names = names(strncmp(names, prefix, numel(prefix)));
    rival = [];
    for k = 1:numel(names)
        rest = char(min(double(names{k}(numel(prefix) + 1:end)), 127));
        found = regexp(rest, '^(\d{1,9})-(\d+)-\w+\.(?:python|matlab)\.lock$', 'tokens', 'once');
        claimant = reshape(str2double(found), 1, []);
        if isempty(found) || isequal(claimant, process)
            continue
        end
        if start_of(claimant(1)) == claimant(2)
            rival = claimant(1);
            return
        end
        remove_claim(fullfile(folder, names{k}));
    end
end

function pid = own_id()
    if twinbench.core.interpreter.is_octave()
        pid = getpid();
    else
        pid = double(feature('getpid'));
    end
end

function start = start_of(pid)
    % A process's START as in a claim's name, or -1 if it does not run.
    start = -1;
    if ispc()
        [~, listing] = system(sprintf('tasklist /NH /FO CSV /FI "PID eq %d"', pid));
        start = -isempty(strfind(listing, sprintf('"%d"', pid)));
    elseif ismac()
        [status, ~] = system(sprintf('ps -p %d', pid));
        start = -(status ~= 0);
    else
        file = fopen(sprintf('/proc/%d/stat', pid), 'r');
        if file < 0
            return
        end
        status = fread(file, [1, 4096], '*uint8');
        fclose(file);
        fields = regexp(char(status(find([true, status == ')'], 1, 'last'):end)), '\S+', 'match');
        if numel(fields) >= 20 && ~strcmp(fields{1}, 'Z')
            start = str2double(fields{20});
        end
    end
end
