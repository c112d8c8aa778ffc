classdef metric_keys
    %METRIC_KEYS What the catalog says of a benchmark's metrics: which lead, and how a table treats each.

    methods (Static)

        function facts = paper(entry)
            %PAPER The entry's facts for tables, with an empty list for each that it leaves out.
            facts = struct('added', [], 'resampled', [], 'unscaled', [], 'lower', [], ...
                           'descriptive', [], 'undefined', [], 'groups', []);
            if isfield(entry, 'paper')
                for name = fieldnames(entry.paper)'
                    facts.(name{1}) = entry.paper.(name{1});
                end
            end
        end

        function found = matching(patterns, keys)
            %MATCHING The keys that fit, pattern by pattern. A gap such as <T> stands for a number.
            found = cell(1, 0);
            for pattern = twinbench.core.values.as_cells(patterns)
                parts = regexp(pattern{1}, '<[A-Za-z]+>', 'split');
                if isscalar(parts)
                    fits = strcmp(keys, pattern{1});
                else
                    parts = cellfun(@(part) regexptranslate('escape', part), parts, 'UniformOutput', false);
                    rule = ['^', strjoin(parts, '[0-9][0-9.e+-]*'), '$'];
                    fits = ~cellfun('isempty', regexp(keys, rule, 'once'));
                end
                found = [found, reshape(keys(fits), 1, [])]; %#ok<AGROW>
            end
            found = distinct(found);
        end

        function found = headline(entry, keys)
            %HEADLINE Those of KEYS that the entry's headline names; ar@<N> is the last that fits.
            found = cell(1, 0);
            for pattern = reshape(entry.headline, 1, [])
                fitting = twinbench.core.metric_keys.matching(pattern, keys);
                found = [found, fitting(max(end, 1):end)]; %#ok<AGROW>
            end
        end

        function found = added(entry, cited, keys)
            %ADDED Those of KEYS that the options CITED in a signature asked for.
            facts = twinbench.core.metric_keys.paper(entry);
            patterns = cell(1, 0);
            for rule = twinbench.core.values.as_cells(facts.added)
                if all(isfield(cited, rule{1}.when))
                    patterns = [patterns, reshape(rule{1}.keys, 1, [])]; %#ok<AGROW>
                end
            end
            found = twinbench.core.metric_keys.matching(patterns, keys);
        end

        function found = resamplable(entry, keys)
            %RESAMPLABLE Those of a report's KEYS that can have an interval.
            facts = twinbench.core.metric_keys.paper(entry);
            found = distinct([twinbench.core.metric_keys.headline(entry, keys), ...
                              twinbench.core.metric_keys.matching(facts.resampled, keys)]);
        end

        function [is_share, sense] = treatment(entry, keys)
            %TREATMENT Whether each metric is a share, and its sense: 1 if high is best, -1 if low, else 0.
            %   A key of the form group/key is treated as its last part is. Where an entry from outside
            %   has no facts, only its headline is taken for shares.
            facts = twinbench.core.metric_keys.paper(entry);
            ends = regexprep(keys, '^.*/', '');
            fits = @(patterns, texts) ismember(texts, twinbench.core.metric_keys.matching(patterns, texts));
            describes = fits(facts.descriptive, ends);
            if ~isempty(entry.file) && ~isfield(entry, 'paper')
                describes = ~fits(entry.headline, keys);
            end
            is_share = ~describes & ~fits(facts.unscaled, ends);
            sense = ~describes .* (1 - 2 * fits(facts.lower, ends));
        end

    end
end

function texts = distinct(texts)
    if ~isempty(texts)
        texts = twinbench.core.groups.unique_stable(texts)';
    end
end
