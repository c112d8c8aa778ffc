function blocks = blocks_of(counts)
    %BLOCKS_OF The kernels' blocks for items that lie table after table, with these COUNTS.

    blocks = reshape([twinbench.core.groups.starts_of(counts), counts(:)]', 4, [])';
end
