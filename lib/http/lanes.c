#include "http/lanes.h"

#include <unistd.h>

/* An idle connection stays watched until it stirs, which saves two system calls for each request. */
typedef struct {
	Watch watch;
	Lane *lane;
	uint32_t wanted;
	bool is_connection; /* so we are told when it is closed; else it is the resolver's */
} Socket;

struct Lane {
	Lanes *lanes;
	CURLM *multi;
	int seats_taken;
	int64_t wake_at;
};

struct Lanes {
	Loop *loop;
	int seats;
	LaneDone done;
	GPtrArray *all;
	GPtrArray *sockets; /* by descriptor */
	Timer timer;
	bool paused;
	Socket *in_hand;
};

static void act(Lane *lane, int fd, int events)
{
	int count;
	libcurl.curl_multi_socket_action(lane->multi, fd, events, &count);
	lane->lanes->in_hand = NULL;
	for (const CURLMsg *message; (message = libcurl.curl_multi_info_read(lane->multi, &count));) {
		CURLcode code = message->data.result;
		void *owner;
		libcurl.get(message->easy_handle, CURLINFO_PRIVATE, &owner);
		lane_remove(lane, message->easy_handle);
		lane->lanes->done(owner, code);
	}
}

static void on_ready(void *context, uint32_t events)
{
	Socket *socket = context;
	Lanes *lanes = socket->lane->lanes;
	if (!socket->wanted) {
		loop_watch(lanes->loop, &socket->watch, 0);
		return;
	}
	lanes->in_hand = socket;
	/* Told of an error, libcurl would give up on an answer that it can still read. */
	if (events & (EPOLLERR | EPOLLHUP))
		events |= socket->wanted;
	act(socket->lane, socket->watch.fd,
	    (events & EPOLLIN ? CURL_CSELECT_IN : 0) | (events & EPOLLOUT ? CURL_CSELECT_OUT : 0));
}

static Socket *socket_of(Lanes *lanes, int fd)
{
	if ((guint)fd >= lanes->sockets->len)
		g_ptr_array_set_size(lanes->sockets, fd + 1);
	Socket **socket = (Socket **)&lanes->sockets->pdata[fd];
	if (!*socket) {
		*socket = g_new0(Socket, 1);
		(*socket)->watch = (Watch){ .fd = fd, .ready = on_ready, .context = *socket };
	}
	return *socket;
}

static int on_interest(CURL *easy G_GNUC_UNUSED, int fd, int what, void *context, void *unused G_GNUC_UNUSED)
{
	Lane *lane = context;
	Socket *socket = socket_of(lane->lanes, fd);
	socket->lane = lane;
	socket->wanted = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0);
	if (socket->wanted || !socket->is_connection)
		loop_watch(lane->lanes->loop, &socket->watch, socket->wanted);
	return 0;
}

int lane_open_socket(Lane *lane, const struct curl_sockaddr *address)
{
	int fd = socket(address->family, address->socktype | SOCK_CLOEXEC | SOCK_NONBLOCK, address->protocol);
	if (fd >= 0)
		socket_of(lane->lanes, fd)->is_connection = true;
	return fd;
}

static int close_socket(void *context, int fd)
{
	Lanes *lanes = context;
	Socket *socket = socket_of(lanes, fd);
	socket->is_connection = false;
	socket->wanted = 0;
	loop_watch(lanes->loop, &socket->watch, 0);
	return close(fd);
}

static void wake_by(Lanes *lanes, int64_t at)
{
	if (at < lanes->timer.at)
		loop_schedule(lanes->loop, &lanes->timer, at);
}

static int on_deadline(CURLM *multi G_GNUC_UNUSED, long ms, void *context)
{
	Lane *lane = context;
	lane->wake_at = ms < 0 ? NEVER : g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND;
	wake_by(lane->lanes, lane->wake_at);
	return 0;
}

void lane_drive(Lane *lane)
{
	lane->wake_at = NEVER;
	act(lane, CURL_SOCKET_TIMEOUT, 0);
}

static void on_timer(void *context)
{
	Lanes *lanes = context;
	for (guint i = 0; i < lanes->all->len; i++) {
		Lane *lane = lanes->all->pdata[i];
		if (lane->wake_at <= loop_now(lanes->loop))
			lane_drive(lane);
		wake_by(lanes, lane->wake_at);
	}
}

static Lane *lane_new(Lanes *lanes)
{
	Lane *lane = g_new(Lane, 1);
	*lane = (Lane){ .lanes = lanes, .multi = libcurl.curl_multi_init(), .wake_at = NEVER };
	libcurl.set_multi(lane->multi, CURLMOPT_SOCKETFUNCTION, on_interest);
	libcurl.set_multi(lane->multi, CURLMOPT_SOCKETDATA, lane);
	libcurl.set_multi(lane->multi, CURLMOPT_TIMERFUNCTION, on_deadline);
	libcurl.set_multi(lane->multi, CURLMOPT_TIMERDATA, lane);
	libcurl.set_multi(lane->multi, CURLMOPT_MAXCONNECTS, (long)lanes->seats);
	libcurl.set_multi(lane->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)lanes->seats);
	return lane;
}

static void lane_free(void *lane)
{
	libcurl.curl_multi_cleanup(((Lane *)lane)->multi);
	g_free(lane);
}

Lanes *lanes_new(Loop *loop, int seats, LaneDone done)
{
	Lanes *lanes = g_new(Lanes, 1);
	*lanes = (Lanes){ .loop = loop,
			  .seats = seats,
			  .done = done,
			  .all = g_ptr_array_new_with_free_func(lane_free),
			  .sockets = g_ptr_array_new_with_free_func(g_free),
			  .timer = { .fire = on_timer, .context = lanes, .at = NEVER } };
	return lanes;
}

void lanes_free(Lanes *lanes)
{
	g_ptr_array_unref(lanes->all);
	g_ptr_array_unref(lanes->sockets);
	loop_schedule(lanes->loop, &lanes->timer, NEVER);
	g_free(lanes);
}

Lane *lanes_seat(Lanes *lanes)
{
	Lane *lane = lanes->all->len ? lanes->all->pdata[lanes->all->len - 1] : NULL;
	if (!lane || lane->seats_taken == lanes->seats)
		g_ptr_array_add(lanes->all, lane = lane_new(lanes));
	lane->seats_taken++;
	return lane;
}

void lane_adopt(Lane *lane, CURL *easy)
{
	libcurl.set(easy, CURLOPT_CLOSESOCKETFUNCTION, close_socket);
	libcurl.set(easy, CURLOPT_CLOSESOCKETDATA, lane->lanes);
}

void lanes_pause(Lanes *lanes, bool paused)
{
	bool resumes = lanes->paused && !paused;
	lanes->paused = paused;
	for (guint fd = 0; resumes && fd < lanes->sockets->len; fd++) {
		Socket *socket = lanes->sockets->pdata[fd];
		if (socket && socket->wanted)
			loop_watch(lanes->loop, &socket->watch, socket->wanted);
	}
}

/* libcurl's own pause would go on reading an HTTP/2 stream, into memory. */
void lane_throttle(Lane *lane)
{
	Lanes *lanes = lane->lanes;
	if (lanes->paused && lanes->in_hand)
		loop_watch(lanes->loop, &lanes->in_hand->watch, 0);
}

void lane_add(Lane *lane, CURL *easy)
{
	if (libcurl.curl_multi_add_handle(lane->multi, easy) != CURLM_OK)
		g_error("libcurl is out of memory");
}

void lane_remove(Lane *lane, CURL *easy)
{
	libcurl.curl_multi_remove_handle(lane->multi, easy);
}
