units = {'allocation': dimension, 'sources': dimension, 'stream': dimension, 'tables': dimension}
