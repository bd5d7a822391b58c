"""Model ladders, after Karlson et al. (2013): does a new factor help?"""
