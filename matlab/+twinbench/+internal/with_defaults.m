function varargout = with_defaults(given, varargin)
    %WITH_DEFAULTS Positional arguments, where an omitted or empty one takes its default.
    %   [A, B] = WITH_DEFAULTS(GIVEN, DEFAULT_A, DEFAULT_B) for the cell GIVEN.

    if numel(given) > numel(varargin)
        error('twinbench:evaluate:usage', 'At most %d arguments may follow the first.', ...
              numel(varargin));
    end
    varargout = varargin;
    present = find(~cellfun(@isempty, given));
    varargout(present) = cellfun(@twinbench.internal.plain_text, given(present), ...
                                 'UniformOutput', false);
end
