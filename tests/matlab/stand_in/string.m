classdef string
    %STRING Stands in for MATLAB's string arrays in Octave. Like them, it is neither char nor cell.

    properties (Access = private)
        texts
    end

    methods

        function self = string(text)
            self.texts = text;
            if ischar(text)
                self.texts = {text};
            end
        end

        function texts = cellstr(self)
            texts = self.texts;
        end

        function part = subsref(self, index)
            part = string(self.texts(index.subs{:}));
        end

        function answer = isempty(self)
            % A string with no letters is still one string.
            answer = isempty(self.texts);
        end

    end
end
