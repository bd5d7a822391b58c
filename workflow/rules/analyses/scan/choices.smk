def scanned_folder(table):
    """Where a table's job finds its files."""
    if nhanes.source == "simulated":
        return SIMULATED_SURVEY
    return DOWNLOADED.format(table=table) if is_remote(nhanes.source) else nhanes.source


def scanned_files(wildcards):
    """A folder's files are inputs, so that one that changes or appears is read."""
    if (folder := scanned_folder(wildcards.table)) != nhanes.source:
        return folder
    files = SCAN.files(wildcards.table)
    with refusing_plainly():
        pages = files_in(folder, [file for file, has_page in files.items() if has_page], "htm")
        return user_files(*map(str, files_in(folder, list(files)) + pages))
