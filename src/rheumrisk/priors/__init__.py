"""Priors from the literature: what can a small study say?"""
