function most = most_unpacked(packed)
    %MOST_UNPACKED How many bytes compressed data of PACKED bytes may expand to.

    most = max(twinbench.internal.limit('small_unpacked_bytes'), ...
               twinbench.internal.limit('expansion_ratio') * packed);
end
