"""From survey files to a cohort."""
