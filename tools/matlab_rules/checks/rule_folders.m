function [checkout, copy] = rule_folders()
    %RULE_FOLDERS The checkout, and its checked copy.
    checkout = canonicalize_file_name(fullfile(fileparts(mfilename('fullpath')), '..', '..', '..'));
    copy = fullfile(checkout, 'build', 'matlab-rules');
end
