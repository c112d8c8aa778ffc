function count = sampled_lines()
    %SAMPLED_LINES How many lines are enough to judge whether boxes follow another convention.

    count = 20000;
end
