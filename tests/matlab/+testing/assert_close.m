function assert_close(actual, expected, tol, what)
    %ASSERT_CLOSE Check that two arrays have one size and differ by at most TOL (default 1e-12).
    %   The tolerance is absolute. NaN matches only NaN, and an infinity only itself.
    %
    %   ASSERT_CLOSE(ACTUAL, EXPECTED, TOL, WHAT) names the value in the message.
    if nargin < 3
        tol = 1e-12;
    end
    if nargin < 4
        what = 'the value';
    end
    testing.assert_equal(size(actual), size(expected), ['size of ', what]);
    actual = double(actual(:));
    expected = double(expected(:));
    near = abs(actual - expected) <= tol | actual == expected | (isnan(actual) & isnan(expected));
    k = find(~near, 1);
    if ~isempty(k)
        error('testing:close', 'Element %d of %s is %.17g; expected %.17g within %g.', ...
              k, what, actual(k), expected(k), tol);
    end
end
