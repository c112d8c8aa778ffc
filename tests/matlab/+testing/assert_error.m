function failure = assert_error(fn, identifier)
    %ASSERT_ERROR Check that FN() raises an error with IDENTIFIER, and return that error.
    try
        fn();
    catch failure
        if ~strcmp(failure.identifier, identifier)
            error('testing:error', 'Expected the error %s, but got [%s] %s', ...
                  identifier, failure.identifier, failure.message);
        end
        return
    end
    error('testing:error', 'Expected the error %s, but none was raised.', identifier);
end
