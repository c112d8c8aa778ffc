function names = cause_names()
    %CAUSE_NAMES The reasons why a pose is wrong, which CAUSES numbers. A right pose has cause 0.

    names = {'missing'; 'flip'; 'rotation'; 'depth'; 'lateral'};
end
