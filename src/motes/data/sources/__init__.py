"""Where rows come from: memory, partitions, or the steps of a trajectory."""
