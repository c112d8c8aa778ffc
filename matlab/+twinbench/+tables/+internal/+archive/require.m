function require(sound, path)
    %REQUIRE Refuse an archive as damaged unless SOUND is true.

    if ~sound
        error('twinbench:archive:damaged', ...
              ['%s is not a .tar.gz, .tar or .zip that can be read: it may be cut short, ', ...
               'encrypted or of another kind. Give the folder that holds the files.'], path);
    end
end
