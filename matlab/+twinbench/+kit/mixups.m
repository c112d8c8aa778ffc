classdef mixups
    %MIXUPS When the evidence says that a prediction was meant to be read another way.

    methods (Static)

        function answer = reads_better(other, given, chance)
            %READS_BETTER Judge counts of hits under another reading, as given, and by chance.
            %   CHANCE is the other reading's count against the truth of unrelated items. A weak system can
            %   gain from a mirrored reading by luck, but it then gains as much against any truth. So the
            %   other reading must beat both rivals threefold, and by three standard errors.

            rival = max(given, chance);
            answer = other >= 3 * rival && other - rival > 3 * sqrt(other + rival);
        end

    end
end
