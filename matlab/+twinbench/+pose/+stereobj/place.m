function text = place(records, row)
    %PLACE A row's name for messages.

    text = [records.class{row}, '/', records.sequence{row}, '/', records.frame{row}];
end
