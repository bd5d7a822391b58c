"""Genetic risk scores, G-PROB diagnosis, and SNP association and forests."""
