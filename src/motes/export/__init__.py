"""From a `Plot` to each kind of output. `files.export` picks the one that a request asks for."""
