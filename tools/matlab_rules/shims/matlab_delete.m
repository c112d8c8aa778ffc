function matlab_delete(target)
    %MATLAB_DELETE Brackets in a path are no pattern, and a failure only warns.
    if ~ischar(target)
        delete(target);
    elseif nthargout(1, 2, @unlink, target) ~= 0
        warning('MATLAB:DELETE:FileNotFound', 'Cannot delete %s.', target);
    end
end
