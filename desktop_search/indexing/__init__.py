"""The write path: how does a change on the disk become a published generation?

A `root` hears of it, a `crawl` finds what differs, the `backlog` queues it, a worker of the `pool` indexes a
`batch`, and `committing` publishes the result. The `indexer` takes these steps in turn, and the `service`
keeps one indexer running for every process that asks. Others reach it by a `connection` to its `server`,
which also carries the `news` of each generation.
"""
