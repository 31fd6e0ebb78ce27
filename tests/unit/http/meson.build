units = {'pace': http, 'http_texts': [http, http_headers]}
