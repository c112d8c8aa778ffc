function value = as_strings(value, lists)
    %AS_STRINGS A value with strings in place of all the text in its cells and structs.
    %   An inner cell of several texts becomes a string array if LISTS is 'arrays', and else stays a cell.
    if ~exist('string') %#ok<EXIST>
        addpath(fullfile(fileparts(fileparts(mfilename('fullpath'))), 'stand_in'));
    end
    if isstruct(value)
        contents = testing.as_strings(struct2cell(value), lists);
        value = reshape(cell2struct(contents, fieldnames(value), 1), size(value));
    elseif iscell(value)
        for k = 1:numel(value)
            is_array = strcmp(lists, 'arrays') && iscellstr(value{k}) && numel(value{k}) > 1;
            if ischar(value{k}) || is_array
                value{k} = string(value{k}); % portable: Octave gets the stand-in
            else
                value{k} = testing.as_strings(value{k}, lists);
            end
        end
    end
end
