function skip(reason)
    %SKIP End a test that cannot run here. Under CI=true it fails, since a skip would go unseen.
    if strcmp(getenv('CI'), 'true')
        error('testing:needs', '%s', reason);
    end
    error('testing:skip', '%s', reason);
end
