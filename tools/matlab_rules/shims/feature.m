function answer = feature(name)
    %FEATURE The process's id.
    assert(strcmpi(name, 'getpid'), 'The shim of FEATURE does not know %s.', name);
    answer = getpid();
end
