function content = cause_table(cause)
    %CAUSE_TABLE Each cause's count, and its share of all poses.

    content.error = twinbench.pose.internal.cause_names();
    content.count = twinbench.internal.sum_by(cause(cause > 0), 1, numel(content.error));
    content.share = content.count / max(numel(cause), 1);
end
