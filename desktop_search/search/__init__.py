"""The read path: how does a parsed query become hits?

`plan` turns the tree into `matchers` over the terms that `expansion` finds. `tiers` sorts the documents into
full matches and near misses, `rank` orders each tier, and `snippets` shows why. `searcher` runs them all.
"""
