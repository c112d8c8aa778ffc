classdef listings
    %LISTINGS The XML files of a folder or of an archive, as one kind of list.
    %   A listing has files in the byte order of their paths:
    %       names     each one's name, without any folder
    %       sources   its path, or ARCHIVE:PATH
    %       kind      'folder', or the kind of archive
    %       contents  for an archive, each one's bytes

    methods (Static)

        function files = list_folder(folder, ending, depth, run)
            %LIST_FOLDER What LIST_FILES finds.

            if nargin < 4
                run = [];
            end
            [files.sources, files.names] = twinbench.formats.folders.list_files(folder, ending, depth, run);
            files.kind = 'folder';
            files.contents = {};
        end

        function files = list_results(path, ending, depth, run)
            %LIST_RESULTS List a folder, or an archive at any depth.
            %   The benchmark needs the note archive-links.

            if isfolder(path)
                files = twinbench.formats.listings.list_folder(path, ending, depth, run);
                return
            elseif isfile(path) && twinbench.formats.folders.has_ending({path}, '.xml')
                error('twinbench:archive:damaged', ...
                      '%s is a single XML file. Give the folder or the archive that holds them all.', path);
            end
            [members, files.kind] = twinbench.formats.archives.read_archive(path, ending);
            run.note('archive-links', members.is_link, members.path);
            members = twinbench.core.groups.take(members, ~members.is_link);
            files.names = cellfun(@(inner) inner(find(['/', inner] == '/', 1, 'last'):end), members.path, ...
                                  'UniformOutput', false);
            files.sources = cellfun(@(inner) [path, ':', inner], members.path, 'UniformOutput', false);
            files.contents = members.content;
        end

        function bytes = read_listed(files, row, run)
            %READ_LISTED The bytes of one XML file, ready for PARSE_XML.

            if isempty(files.contents)
                bytes = twinbench.formats.xml.read_xml_bytes(files.sources{row}, run);
            else
                bytes = files.contents{row};
            end
        end

    end
end
