% TABLES Table similarities, line correction, and result files.
% Call each name with its package, as in twinbench.tables.teds, and ask for help in the same way.
%
% Two tables in HTML, or two lists of them
%   teds             - Their tree-edit-distance similarity.
%   grits            - Their grid table similarity.
%
% All tables of a page, or of each in a list
%   doctables        - Their TEDS, from HTML, Markdown, LaTeX, OTSL or tables in memory.
%
% Boxes
%   correct_boxes    - Move the edges of boxes onto a page's ruled lines.
%   pixels_to_points - Convert boxes on a page's image to PDF points.
%
% Result files
%   write_ctdar      - Write cTDaR's XML.
%   write_icdar13    - Write ICDAR 2013's XML.
%
% See also twinbench.Contents, twinbench.evaluate, twinbench.describe.
