function text = to_json(result)
    %TO_JSON A report, or the findings of a check, as one JSON object at full precision.
    %   TEXT = twinbench.to_json(RESULT) is the object that Python's result.to_json() and the
    %   command line's --json give. An undefined value is null.
    %
    %   See also twinbench.evaluate, twinbench.check.

    if ~isobject(result) || ~strncmp(class(result), 'twinbench.', 10)
        error('twinbench:report:type', 'Give to_json a report from twinbench.evaluate, not %s.', ...
              twinbench.internal.describe(result));
    end
    text = twinbench.internal.json_text(result.json_content());
end
