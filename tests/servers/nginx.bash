# shellcheck shell=bash
# For tests and benchmarks that start nginx.

# free_ports N: so many loopback ports on which nothing listens, on one line.
free_ports() {
	python3 -c 'import socket, sys
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(one.getsockname()[1] for one in held))' "$1"
}

# nginx_config FOLDER: writes FOLDER/nginx.conf for one process that keeps all its files there, with standard
# input as the inside of its http block. FOLDER/nginx.pid appears once it listens.
nginx_config() {
	cat >"$1/nginx.conf" <<-END
		daemon off;
		master_process off;
		pid $1/nginx.pid;
		error_log $1/error.log;
		events { worker_connections 1000; }
		http {
			$(printf "%s_temp_path $1/temp;\n" client_body proxy fastcgi uwsgi scgi)
			access_log off;
			$(cat)
		}
	END
}
