function text = to_json(result)
    %TO_JSON A report, or the result of a check, audit, comparison or sweep, as one JSON object.
    %   TEXT = twinbench.to_json(RESULT) is the object that Python's result.to_json() and the
    %   command line's --json give. It has full precision, and null for an undefined value.
    %
    %   See also twinbench.evaluate, twinbench.check.

    if ~isobject(result) || ~strncmp(class(result), 'twinbench.', 10)
        error('twinbench:report:type', 'Give to_json a report from twinbench.evaluate, not %s.', ...
              twinbench.core.values.describe(result));
    end
    text = twinbench.formats.json.json_text(result.json_content());
end
