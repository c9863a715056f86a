"""The paper's five kinds of explanation (§2.2 and §3.6), each computed for one question.

`model`, `reasoning`, `evidence`, `decision` and `support` hold the methods. Those that take one inference after another
are generators of ever fuller results. `present.taxonomy.kinds` is the map of them all.
"""
