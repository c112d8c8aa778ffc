classdef interpreter
    %INTERPRETER What differs between MATLAB and Octave in every part of the code.

    methods (Static)

        function answer = is_octave()
            %IS_OCTAVE True in GNU Octave, false in MATLAB.

            answer = exist('OCTAVE_VERSION', 'builtin') > 0;
        end

        function bytes = to_utf8(text)
            %TO_UTF8 Text as a uint8 row of UTF-8. Octave's chars are bytes; MATLAB's are UTF-16 units.

            bytes = reshape(uint8(text), 1, []);
            if any(bytes > 127) && ~twinbench.core.interpreter.is_octave()
                bytes = unicode2native(reshape(text, 1, []), 'UTF-8');
            end
        end

        function text = from_utf8(bytes)
            %FROM_UTF8 A char row from UTF-8 bytes; the inverse of TO_UTF8.

            text = reshape(char(bytes), 1, []);
            if ~twinbench.core.interpreter.is_octave() && any(bytes > 127)
                text = native2unicode(reshape(bytes, 1, []), 'UTF-8');
            end
        end

    end
end
