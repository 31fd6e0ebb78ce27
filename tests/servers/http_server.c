/* An HTTP/1.1 server on loopback that is slow or faulty on request.
 *
 *   http_server PORT_FILE [LOG_FILE]
 *
 * The log gets "MILLISECONDS CONNECTION METHOD TARGET" for each request that has arrived whole. The answer is
 * 200, with the path less its first slash as one line, unless the query says otherwise:
 *
 *   delay=MS       wait so long first
 *   gather=N       wait until N such requests are open, then answer the latest first
 *   echo           the body is the request; of a large one, only the start
 *   size=N         the body is N bytes
 *   status=N       that status
 *   header=LINE    with this header too, percent-decoded
 *   raw=FILE       send the file's bytes in place of an answer, and close
 *   fault=drop     close without an answer
 *   fault=hang     never answer
 *   fault=cut      close in the middle of the body
 *   fault=mixed    by the number that ends the path: 429, 503, a cut body, or no fault
 *   first=N        status, header, raw and fault hold only for a target's first N arrivals
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
	PIECE = 64 * 1024,
	LINE = 2048,
	EVENTS = 512,
	MOST_TARGETS = 100000,
};

typedef struct Connection {
	int fd;
	long number;
	char *request; /* its first PIECE bytes, and a NUL */
	size_t kept;
	long received;
	long expected; /* 0 until the head is whole */
	char *answer;
	size_t answer_size;
	size_t sent;
	long filler; /* bytes that follow the answer */
	bool closes;
	bool is_blocked;
	long due;
	struct Queue *queue;
	TAILQ_ENTRY(Connection) link;
} Connection;

TAILQ_HEAD(Queue, Connection);

static struct Queue delayed = TAILQ_HEAD_INITIALIZER(delayed);
static struct Queue gathered = TAILQ_HEAD_INITIALIZER(gathered);
static long gathered_count;
static int epoll;
static int log_fd = -1;

static long now_us(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void watch(Connection *connection, int change, uint32_t events)
{
	epoll_ctl(epoll, change, connection->fd, &(struct epoll_event){ events, { .ptr = connection } });
}

static void leave_queue(Connection *connection)
{
	if (connection->queue)
		TAILQ_REMOVE(connection->queue, connection, link);
	gathered_count -= connection->queue == &gathered;
	connection->queue = NULL;
}

static void hang_up(Connection *connection)
{
	leave_queue(connection);
	close(connection->fd);
	free(connection->request);
	free(connection->answer);
	free(connection);
}

/* The value of a query parameter, up to its &, or NULL. */
static const char *parameter(const char *target, const char *name)
{
	size_t length = strlen(name);
	for (const char *at = strchr(target, '?'); at; at = strchr(at + 1, '&'))
		if (strncmp(at + 1, name, length) == 0 && strchr("=&", at[1 + length]))
			return at + 1 + length + (at[1 + length] == '=');
	return NULL;
}

static long number(const char *target, const char *name, long otherwise)
{
	const char *value = parameter(target, name);
	return value ? strtol(value, NULL, 10) : otherwise;
}

static char *decode(const char *value, char out[LINE])
{
	char *end = out;
	for (; *value && *value != '&'; value++) {
		bool escaped = value[0] == '%' && value[1] && value[2];
		*end++ = escaped ? (char)strtol((char[]){ value[1], value[2], '\0' }, NULL, 16) : *value;
		value += escaped ? 2 : 0;
	}
	*end = '\0';
	return out;
}

static bool is_past_its_faults(char *target)
{
	if (!parameter(target, "first"))
		return false;
	ENTRY *seen = hsearch((ENTRY){ target, NULL }, FIND);
	if (!seen && !(seen = hsearch((ENTRY){ strdup(target), calloc(1, sizeof(long)) }, ENTER)))
		errx(1, "too many targets");
	return ++*(long *)seen->data > number(target, "first", 0);
}

/* The query that says which faults this arrival gets. */
static const char *faults_of(char *target)
{
	static const char *const mixed[] = { "?status=429&header=Retry-After:0", "?status=503",
					     "?fault=cut" };
	if (is_past_its_faults(target))
		return "";
	if (!strstr(target, "fault=mixed"))
		return target;
	size_t choice = strtoul((char *)memrchr(target, '/', strcspn(target, "?")) + 1, NULL, 10) % 20;
	return choice < sizeof mixed / sizeof *mixed ? mixed[choice] : "";
}

static void copy_file(const char *path, FILE *out)
{
	FILE *file = fopen(path, "re");
	if (!file)
		err(1, "%s", path);
	for (int byte; (byte = getc(file)) != EOF;)
		putc(byte, out);
	fclose(file);
}

static void write_answer(Connection *connection, const char *target, const char *faults, FILE *out)
{
	char line[LINE];
	const char *body = connection->request;
	size_t size = connection->kept;
	connection->filler = number(target, "size", 0);
	if (!parameter(target, "echo")) {
		body = line;
		size = parameter(target, "size")
			       ? 0
			       : (size_t)sprintf(line, "%.*s\n", (int)strcspn(target + 1, "?"), target + 1);
	}
	connection->closes = strstr(faults, "fault=cut");
	fprintf(out, "HTTP/1.1 %ld \r\nContent-Length: %ld\r\n", number(faults, "status", 200),
		(long)size + connection->filler + connection->closes);
	if (parameter(faults, "header"))
		fprintf(out, "%s\r\n", decode(parameter(faults, "header"), (char[LINE]){ 0 }));
	fputs("\r\n", out);
	if (strncmp(connection->request, "HEAD ", strlen("HEAD ")) != 0)
		fwrite(body, 1, size, out);
}

static void compose(Connection *connection, const char *target, const char *faults)
{
	FILE *out = open_memstream(&connection->answer, &connection->answer_size);
	connection->closes = true;
	if (parameter(faults, "raw"))
		copy_file(decode(parameter(faults, "raw"), (char[LINE]){ 0 }), out);
	else if (!strstr(faults, "fault=drop"))
		write_answer(connection, target, faults, out);
	fclose(out);
	connection->sent = connection->kept = 0;
	connection->received = connection->expected = 0;
}

static void send_answer(Connection *connection)
{
	static char filler[PIECE];
	if (!*filler)
		memset(filler, 'x', sizeof filler);
	ssize_t count = 0;
	while (count >= 0 && connection->sent < connection->answer_size)
		if ((count = send(connection->fd, connection->answer + connection->sent,
				  connection->answer_size - connection->sent, MSG_NOSIGNAL)) > 0)
			connection->sent += count;
	while (count >= 0 && connection->filler > 0)
		if ((count = send(connection->fd, filler,
				  connection->filler < PIECE ? connection->filler : PIECE, MSG_NOSIGNAL)) > 0)
			connection->filler -= count;

	bool is_blocked = count < 0 && errno == EAGAIN;
	if (is_blocked != connection->is_blocked)
		watch(connection, EPOLL_CTL_MOD, is_blocked ? EPOLLOUT : EPOLLIN);
	connection->is_blocked = is_blocked;
	if (is_blocked)
		return;
	free(connection->answer);
	connection->answer = NULL;
	if (count < 0 || connection->closes)
		hang_up(connection);
}

static void delay(Connection *connection, long ms)
{
	leave_queue(connection);
	connection->due = now_us() + ms * 1000;
	connection->queue = &delayed;
	Connection *before = TAILQ_LAST(&delayed, Queue);
	while (before && before->due > connection->due)
		before = TAILQ_PREV(before, Queue, link);
	if (before)
		TAILQ_INSERT_AFTER(&delayed, before, connection, link);
	else
		TAILQ_INSERT_HEAD(&delayed, connection, link);
}

static void gather(Connection *connection, long count)
{
	connection->queue = &gathered;
	TAILQ_INSERT_HEAD(&gathered, connection, link);
	if (++gathered_count >= count)
		while (gathered_count > 0)
			delay(TAILQ_FIRST(&gathered), 0);
}

static void arrive(Connection *connection)
{
	char target[LINE / 2 + 1];
	char method[LINE / 2 + 1];
	if (sscanf(connection->request, "%1024s %1024s", method, target) != 2) {
		hang_up(connection);
		return;
	}
	if (log_fd >= 0)
		dprintf(log_fd, "%ld %ld %s %s\n", now_us() / 1000, connection->number, method, target);
	const char *faults = faults_of(target);
	if (strstr(faults, "fault=hang"))
		return;
	compose(connection, target, faults);
	if (parameter(target, "gather"))
		gather(connection, number(target, "gather", 0));
	else
		delay(connection, number(target, "delay", 0));
}

static void receive(Connection *connection)
{
	static char piece[PIECE];
	ssize_t count = read(connection->fd, piece, sizeof piece);
	if (count <= 0) {
		hang_up(connection);
		return;
	}
	size_t room = PIECE - connection->kept;
	size_t keep = (size_t)count < room ? (size_t)count : room;
	char *request = realloc(connection->request, connection->kept + keep + 1);
	if (!request)
		err(1, "a request");
	connection->request = request;
	memcpy(request + connection->kept, piece, keep);
	request[connection->kept += keep] = '\0';
	connection->received += count;

	const char *end = connection->expected ? NULL : strstr(request, "\r\n\r\n");
	if (end) {
		const char *length = strstr(request, "\nContent-Length:");
		connection->expected =
			end + 4 - request + (length ? strtol(strchr(length, ':') + 1, NULL, 10) : 0);
	}
	if (connection->expected && connection->received >= connection->expected)
		arrive(connection);
}

static void accept_all(int listener)
{
	static long count;
	for (int fd; (fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;) {
		Connection *connection = malloc(sizeof *connection);
		*connection = (Connection){ .fd = fd, .number = ++count };
		watch(connection, EPOLL_CTL_ADD, EPOLLIN);
	}
}

static int listen_on_loopback(const char *port_file)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof address;
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	if (bind(fd, (struct sockaddr *)&address, size) < 0 || listen(fd, MOST_TARGETS) < 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &size) < 0)
		err(1, "cannot listen");
	FILE *file = fopen(port_file, "we");
	if (!file || fprintf(file, "%d\n", ntohs(address.sin_port)) < 0 || fclose(file) != 0)
		err(1, "%s", port_file);
	epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN });
	return fd;
}

/* Returns how many milliseconds are left until the next, or -1. */
static int send_due_answers(void)
{
	long now = now_us();
	for (Connection *first; (first = TAILQ_FIRST(&delayed));) {
		if (first->due > now)
			return (int)((first->due - now + 999) / 1000);
		leave_queue(first);
		send_answer(first);
	}
	return -1;
}

int main(int count, char **arguments)
{
	if (count < 2)
		errx(2, "usage: http_server PORT_FILE [LOG_FILE]");
	if (count > 2 && (log_fd = open(arguments[2], O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) < 0)
		err(1, "%s", arguments[2]);
	struct rlimit limit;
	getrlimit(RLIMIT_NOFILE, &limit);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	hcreate(MOST_TARGETS);
	epoll = epoll_create1(EPOLL_CLOEXEC);
	int listener = listen_on_loopback(arguments[1]);
	for (;;) {
		struct epoll_event events[EVENTS];
		int due = epoll_wait(epoll, events, EVENTS, send_due_answers());
		for (int i = 0; i < due; i++) {
			Connection *connection = events[i].data.ptr;
			if (!connection)
				accept_all(listener);
			else if (connection->is_blocked)
				send_answer(connection);
			else
				receive(connection);
		}
	}
}
