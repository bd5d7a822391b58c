from rheumrisk.analyses.scores.settings import pgs_ids

SOURCE_SUMS = {"matches": "scores/sums/{}-{}.arrow", "totals": "scores/sums/{}-{}.npy"}


def downloaded_scores(section, sources):
    return [at(f"{section}/downloads/{each}.txt.gz") for each in pgs_ids(sources)]


def matching_of(section, *keys):
    """Some of a section's settings for finding and matching weights."""
    return study.section(section).model_dump(include=set(keys))


def source_sums(sample, number):
    return {name: at(path.format(sample, number)) for name, path in SOURCE_SUMS.items()}


def source_files(wildcards):
    """One source's files, and those of the first, whose people are the sample's."""
    sources = SOURCES[wildcards.sample]
    own = [sources[0].path, sources[int(wildcards.number) - 1].path]
    written = {path for path in own if path.startswith(str(study.examples))}
    named = [
        path for path in (*own, scoring.samples[wildcards.sample].fasta) if path not in written
    ]
    return list(dict.fromkeys([*written, *user_files(*named)]))
