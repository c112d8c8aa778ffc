function assert_equal(actual, expected, what)
    %ASSERT_EQUAL Check that two values have the same size and content. NaN matches NaN.
    %   ASSERT_EQUAL(ACTUAL, EXPECTED, WHAT) names the value in the message.
    if nargin < 3
        what = 'value';
    end
    if ischar(actual) ~= ischar(expected) || ~isequaln(actual, expected)
        error('testing:equal', 'Wrong %s.\n%s%s', what, evalc('actual'), evalc('expected'));
    end
end
