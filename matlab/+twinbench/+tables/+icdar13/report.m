function tables = report(items, ~, ~)
    %REPORT The builders of the tables of documents, of tables and, for str, of relations.

    tables.documents = @() document_table(items);
    tables.tables = @() table_table(items);
    if ~isempty(items.relations)
        tables.relations = items.relations;
    end
end

function content = document_table(items)
    content.document = items.documents;
    content.reading = items.reading;
    [content.precision, content.recall, content.f1] = twinbench.tables.icdar13.rates(items.counts);
    for name = fieldnames(items.counts)'
        content.(name{1}) = items.counts.(name{1});
    end
end

function content = table_table(items)
    content = items.tables;
    content.document = items.documents(content.document, 1);
end
