"""The page, the workbook and the manuscript, all made from the same sections. Nothing is fitted here."""
