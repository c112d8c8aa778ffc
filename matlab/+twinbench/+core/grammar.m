classdef grammar
    %GRAMMAR Sentences whose words agree with their numbers.

    methods (Static)

        function text = counted(count, one, many)
            %COUNTED '1 table' or '2 tables'. Give MANY unless it is ONE and an s.
            if count == 1
                many = one;
            elseif nargin < 3
                many = [one, 's'];
            end
            text = sprintf('%d %s', count, many);
        end

        function text = filled(code, template, details)
            %FILLED Fill the gaps in the text of the note CODE.
            %   {name} is a field of DETAILS. {has|have} is the first form where count is 1, and else
            %   the second; {total|has|have} goes by the field total.

            % One pass, so that braces in a user's file name are not taken for a gap.
            [gaps, between] = regexp(template, '\{(?:\w+|[^{}|]*(?:\|[^{}|]*){1,2})\}', 'match', 'split');
            values = cellfun(@(gap) text_of(code, gap, details), gaps, 'UniformOutput', false);
            pieces = [between; values, {''}];
            text = [pieces{:}];
        end

    end
end

function text = text_of(code, gap, details)
    parts = strsplit(gap(2:end - 1), '|', 'CollapseDelimiters', false);
    if numel(parts) == 2
        parts = [{'count'}, parts];
    end
    if ~isfield(details, parts{1})
        error('twinbench:contract:note', 'The note %s was given nothing for %s.', code, gap);
    end
    text = twinbench.core.options.value_text(details.(parts{1}));
    if numel(parts) > 1
        text = parts{2 + ~strcmp(text, '1')};
    end
end
