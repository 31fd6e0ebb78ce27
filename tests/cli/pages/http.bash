# shellcheck shell=bash disable=SC2154

# shellcheck source=../support/http.bash
source "$ROOT/tests/cli/support/http.bash"

page_setup() {
	start_nginx <<-'END'
		location ~ ^/items/(\d)$ { return 200 '{"id":$1}\n'; }
		location /items/ { return 404 'no such item'; }
		location = /items { return 201 '$request_method $content_type\n'; }
		location ~ ^/orders/(.*)$ {
			if ($http_authorization != "Bearer example-token") { return 401; }
			return 200 '{"day":"$1","orders":3}';
		}
	END
	export api=$plain API_TOKEN=example-token
}
