function name = only_class(poses)
    %ONLY_CLASS The class of poses that are to be in the single-class form.

    if numel(poses.classes) ~= 1
        error('twinbench:stereobj:form', '%s has %d classes; the single form needs one.', ...
              poses.source, numel(poses.classes));
    end
    name = poses.classes{1};
end
