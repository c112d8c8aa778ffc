function text = place(ids)
    %PLACE Name a scene, an image or a target by its one to three IDS.

    formats = {'scene %d', ', image %d', ', object %d'};
    text = sprintf([formats{1:numel(ids)}], ids);
end
