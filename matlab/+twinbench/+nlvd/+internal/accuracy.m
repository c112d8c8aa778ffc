function grid = accuracy(localizations, ranks)
    %ACCURACY The weighted share of hits, as thresholds by ranks.

    weight = localizations.weight;
    grid = zeros(size(localizations.first_hit, 2), numel(ranks));
    for k = 1:numel(ranks)
        grid(:, k) = sum(weight .* (localizations.first_hit <= ranks(k)), 1) / sum(weight);
    end
end
