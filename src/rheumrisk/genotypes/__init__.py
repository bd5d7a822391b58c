"""Readers of genotype files: PLINK, VCF, BGEN and plain tables."""
