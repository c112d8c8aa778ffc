function export(items, metrics, options)
    %EXPORT Write the toolkit's summary, if a folder was given for it.

    if isempty(options.scores_dir)
        return
    end
    scores = struct();
    for ending = {'', '_mspd', '_mssd', '_vsd'}
        scores.(['bop19_average_recall', ending{1}]) = metrics(['ar', ending{1}]);
    end
    scores.bop19_average_time_per_image = metrics('time_per_image');
    path = fullfile(options.scores_dir, items.data.name, 'scores_bop19.json');
    twinbench.formats.output.write_whole(path, [twinbench.formats.json.json_text(scores), newline]);
end
