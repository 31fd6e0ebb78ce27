#include "http/failure.h"

#include <errno.h>
#include <string.h>

/* libcurl reports this as a name that was not found, and only its text tells the two apart. */
#define NO_RESOLVER "thread failed to start"

typedef struct {
	CURLcode code;
	bool recurs;
	bool has_detail; /* libcurl's text helps, and holds no time, size or part of the URL's path */
	const char *text;
} Failure;

static const Failure failures[] = {
	{ CURLE_URL_MALFORMAT, true, false, "the URL is not valid" },
	{ CURLE_UNSUPPORTED_PROTOCOL, true, false, "the server does not speak HTTP there" },
	{ CURLE_TOO_MANY_REDIRECTS, true, false, "there were too many redirects" },
	{ CURLE_COULDNT_RESOLVE_HOST, false, false, "the host's name was not found" },
	{ CURLE_COULDNT_RESOLVE_PROXY, false, false, "the proxy's name was not found" },
	{ CURLE_COULDNT_CONNECT, false, false, "could not connect" },
	{ CURLE_PEER_FAILED_VERIFICATION, true, true, "the server's certificate is not trusted" },
	{ CURLE_SSL_CERTPROBLEM, true, true, "the client certificate cannot be used" },
	{ CURLE_SSL_CONNECT_ERROR, false, true, "TLS could not be set up" },
	{ CURLE_GOT_NOTHING, false, false, "the connection closed without an answer" },
	{ CURLE_ABORTED_BY_CALLBACK, false, false, "the connection closed without an answer" },
	{ CURLE_SEND_ERROR, false, false, "the connection broke" },
	{ CURLE_RECV_ERROR, false, true, "the connection broke" },
	{ CURLE_HTTP2, false, false, "the connection broke" },
	{ CURLE_HTTP2_STREAM, false, false, "the server broke off its answer" },
	{ CURLE_PARTIAL_FILE, false, false, "the answer was cut off" },
	{ CURLE_WRITE_ERROR, false, false, "the answer's compressed body is damaged" },
	{ CURLE_WEIRD_SERVER_REPLY, false, false, "the answer is not valid HTTP" },
	{ CURLE_OUT_OF_MEMORY, false, false, "a header of the answer is too long, or memory ran out" },
};

static Failure find(CURLcode code)
{
	for (size_t i = 0; i < G_N_ELEMENTS(failures); i++)
		if (failures[i].code == code)
			return failures[i];
	return (Failure){ .text = libcurl.curl_easy_strerror(code) };
}

bool failure_would_recur(CURLcode code)
{
	return find(code).recurs;
}

bool failure_is_lack_of_room(int os_error, const char *detail)
{
	return os_error == EMFILE || os_error == ENFILE || os_error == ENOBUFS || os_error == EADDRNOTAVAIL ||
	       strstr(detail, NO_RESOLVER);
}

char *failure_describe(CURLcode code, int os_error, const char *detail, bool went_to_proxy)
{
	if (strstr(detail, NO_RESOLVER))
		return g_strdup("could not start a thread to look up the host's name");
	Failure failure = find(code);
	char room[CURL_ERROR_SIZE];
	const char *more = os_error             ? strerror_r(os_error, room, sizeof room)
			   : failure.has_detail ? detail
						: "";
	const char *whom = code == CURLE_COULDNT_CONNECT && went_to_proxy ? " to the proxy" : "";
	return g_strconcat(failure.text, whom, *more ? ": " : "", more, NULL);
}
