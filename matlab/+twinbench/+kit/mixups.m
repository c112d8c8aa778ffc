classdef mixups
    %MIXUPS When the evidence says that a prediction was meant to be read another way.

    methods (Static)

        function answer = reads_better(other, given, chance)
            %READS_BETTER Judge counts of hits under another reading, as given, and by chance.
            %   CHANCE is the other reading's count against the truth of unrelated items. A weak system
            %   can gain from a mirrored reading by luck, but it then gains as much against any truth.
            %   So the other reading must beat both rivals threefold, and by three standard errors.
            rival = max(given, chance);
            answer = other >= 3 * rival && other - rival > 3 * sqrt(other + rival);
        end

        function [name, found] = best_reading(readings, hits)
            %BEST_READING The first of the READINGS that READS_BETTER, with its hits; else [] and [].
            %   READINGS is an n-by-2 cell of names and readings, likeliest first. HITS(READING) gives
            %   [other, given, chance]. The name may be of any type.
            for k = 1:size(readings, 1)
                name = readings{k, 1};
                found = hits(readings{k, 2});
                if twinbench.kit.mixups.reads_better(found(1), found(2), found(3))
                    return
                end
            end
            [name, found] = deal([]);
        end

    end
end
