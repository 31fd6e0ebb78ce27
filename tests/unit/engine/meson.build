units = {'engine': engine, 'backoff': engine}
