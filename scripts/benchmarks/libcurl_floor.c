/* libcurl_floor THREADS JOBS COUNT URL asks for the URL COUNT times, JOBS at once, in the quickest way that
 * we know to drive libcurl. It sets each handle up once, and keeps and records nothing. */
#include <curl/curl.h>
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>

enum {
	/* A multi handle searches its connections one by one. */
	SEATS = 64,
	EVENTS = 256,
	MOST_THREADS = 64,
	MOST_DESCRIPTORS = 1 << 20,
};

static const char *url;
static long jobs_each;
static atomic_long unsent;

static _Thread_local int epoll;
static _Thread_local long under_way;

/* A connection stays watched between its requests. */
static struct {
	CURLM *multi;
	uint32_t events;
} sockets[MOST_DESCRIPTORS];

static int on_interest(CURL *easy, int fd, int what, void *multi, void *unused)
{
	(void)easy, (void)unused;
	struct epoll_event event = { .events = what == CURL_POLL_OUT ? EPOLLOUT : EPOLLIN, .data.fd = fd };
	if (event.events != sockets[fd].events)
		epoll_ctl(epoll, sockets[fd].events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event);
	sockets[fd].multi = multi;
	sockets[fd].events = event.events;
	return 0;
}

static int on_new_socket(void *unused, int fd, curlsocktype purpose)
{
	(void)unused, (void)purpose;
	sockets[fd].events = 0;
	return CURL_SOCKOPT_OK;
}

static size_t discard(const char *bytes, size_t one, size_t size, void *unused)
{
	(void)bytes, (void)unused;
	return one * size;
}

static void send_next(CURLM *multi, CURL *easy)
{
	if (unsent-- <= 0)
		return;
	under_way++;
	curl_multi_add_handle(multi, easy);
	curl_multi_socket_action(multi, CURL_SOCKET_TIMEOUT, 0, &(int){ 0 });
}

static void collect(CURLM *multi)
{
	for (const CURLMsg *message; (message = curl_multi_info_read(multi, &(int){ 0 }));) {
		CURL *easy = message->easy_handle;
		if (message->data.result != CURLE_OK)
			errx(1, "%s", curl_easy_strerror(message->data.result));
		under_way--;
		curl_multi_remove_handle(multi, easy);
		send_next(multi, easy);
	}
}

static void start_seats(long seats)
{
	CURLM *multi = curl_multi_init();
	curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_interest);
	curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, multi);
	curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, seats);
	while (seats-- > 0) {
		CURL *easy = curl_easy_init();
		curl_easy_setopt(easy, CURLOPT_URL, url);
		curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
		curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
		curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, discard);
		curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_new_socket);
		send_next(multi, easy);
	}
	collect(multi);
}

static void *work(void *unused)
{
	epoll = epoll_create1(EPOLL_CLOEXEC);
	for (long left = jobs_each; left > 0; left -= SEATS)
		start_seats(left < SEATS ? left : SEATS);
	while (under_way > 0) {
		struct epoll_event due[EVENTS];
		int count = epoll_wait(epoll, due, EVENTS, -1);
		for (int i = 0; i < count; i++) {
			CURLM *multi = sockets[due[i].data.fd].multi;
			curl_multi_socket_action(
				multi, due[i].data.fd,
				due[i].events & EPOLLOUT ? CURL_CSELECT_OUT : CURL_CSELECT_IN, &(int){ 0 });
			collect(multi);
		}
	}
	return unused;
}

int main(int argc, char **argv)
{
	long count = argc == 5 ? strtol(argv[1], NULL, 10) : 0;
	if (count < 1 || count > MOST_THREADS)
		errx(2, "usage: libcurl_floor THREADS JOBS COUNT URL");
	jobs_each = strtol(argv[2], NULL, 10) / count;
	unsent = strtol(argv[3], NULL, 10);
	url = argv[4];
	curl_global_init(CURL_GLOBAL_DEFAULT);

	pthread_t threads[MOST_THREADS];
	for (long i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return unsent > 0;
}
