classdef Lazy < handle
    %LAZY A value that is built when it is first asked for, and then kept.
    %   LAZY = Lazy(@() ...); LAZY.value() lets several table builders share one computation.

    properties (Access = private)
        build
        kept = {}
    end

    methods

        function self = Lazy(build)
            self.build = build;
        end

        function result = value(self)
            if isempty(self.kept)
                self.kept = {feval(self.build)};
            end
            result = self.kept{1};
        end

    end
end
