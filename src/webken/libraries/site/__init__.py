"""Our own index of a documentation site: finding its pages, reading them politely, and answering from them."""
