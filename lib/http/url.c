#include "http/url.h"

#include <string.h>

typedef struct {
	const char *user; /* with its @; the same as `host` if there is none */
	const char *host;
	const char *path;
} Parts;

static Parts split(const char *url)
{
	/* libcurl takes a third slash too. */
	const char *user = strchr(url, ':') + 1;
	user += strspn(user, "/");
	size_t length = strcspn(user, "/?#");
	const char *at = memrchr(user, '@', length);
	return (Parts){ user, at ? at + 1 : user, user + length };
}

bool url_is_http(const char *url)
{
	return g_ascii_strncasecmp(url, "http://", strlen("http://")) == 0;
}

bool url_is_https(const char *url)
{
	return g_ascii_strncasecmp(url, "https://", strlen("https://")) == 0;
}

char *url_origin(const char *url)
{
	Parts parts = split(url);
	GString *origin = g_string_new(url_is_https(url) ? "https://" : "http://");
	g_string_ascii_down(g_string_append_len(origin, parts.host, parts.path - parts.host));
	const char *usual_port = url_is_https(url) ? ":443" : ":80";
	if (g_str_has_suffix(origin->str, usual_port))
		g_string_truncate(origin, origin->len - strlen(usual_port));
	return g_string_free(origin, false);
}

int url_port(const char *url)
{
	Parts parts = split(url);
	const char *digits = parts.path;
	while (digits > parts.host && g_ascii_isdigit(digits[-1]))
		digits--;
	bool is_given = digits > parts.host && digits < parts.path && digits[-1] == ':';
	return is_given ? (int)g_ascii_strtoull(digits, NULL, 10) : url_is_https(url) ? 443 : 80;
}

void url_assign(GString *out, const char *url)
{
	const char *at = split(url).path;
	g_string_append_len(g_string_truncate(out, 0), url, at - url);
	for (; *at; at++) {
		if (*at == ' ' || (guchar)*at > 0x7f)
			g_string_append_printf(out, "%%%02X", (guchar)*at);
		else
			g_string_append_c(out, *at);
	}
}

char *url_basic_token(const char *url)
{
	Parts parts = split(url);
	g_autofree char *pair =
		parts.user < parts.host ? g_uri_unescape_segment(parts.user, parts.host - 1, NULL) : NULL;
	if (!pair)
		return NULL;
	g_autofree char *whole = g_strconcat(
		pair, memchr(parts.user, ':', (size_t)(parts.host - parts.user)) ? "" : ":", NULL);
	return g_base64_encode((const guchar *)whole, strlen(whole));
}

void url_inherit_user(GString *url, const char *other)
{
	Parts own = split(url->str);
	Parts given = split(other);
	if (own.user == own.host)
		g_string_insert_len(url, own.user - url->str, given.user, given.host - given.user);
}
