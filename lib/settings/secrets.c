#include "settings/secrets.h"

#include "base/json.h"

#include <string.h>

enum {
	DIGEST_SHOWN = 12,
};

static bool has_any(const char *name, size_t length, const char *const *parts)
{
	g_autofree char *lower = g_ascii_strdown(name, (gssize)length);
	while (*parts && !strstr(lower, *parts))
		parts++;
	return *parts != NULL;
}

/* Whether it holds nothing but placeholders and the punctuation between them. */
static bool is_only_placeholders(const char *text, size_t length)
{
	for (const char *at = text; at < text + length; at++) {
		size_t name = *at == '{' ? strcspn(at, "}\"") : 0;
		if (at[name] == '}')
			at += name;
		else if (!strchr(" :", *at))
			return false;
	}
	return true;
}

/* `hidden`, unless it is NULL, gathers all that stands where a credential would, a line for each. */
static void withhold(GString *out, const char *text, size_t length, bool distinct, GString *hidden)
{
	if (hidden)
		g_string_append_c(g_string_append_len(hidden, text, (gssize)length), '\n');
	if (is_only_placeholders(text, length)) {
		g_string_append_len(out, text, (gssize)length);
		return;
	}
	g_string_append(out, SECRET_MARK);
	g_autofree char *digest =
		distinct ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, (gssize)length) : NULL;
	g_string_append_len(out, digest ? digest : "", digest ? DIGEST_SHOWN : 0);
}

static void mask_query(GString *out, const char *query, bool distinct, GString *hidden)
{
	static const char *const telling[] = { "token", "secret", "pass", "pwd",     "sig",  "credential",
					       "auth",  "key",    "jwt",  "session", "code", NULL };
	while (*query) {
		size_t name = 1 + strcspn(query + 1, "=&#");
		bool has_value = query[name] == '=';
		name += has_value;
		size_t value = has_value ? strcspn(query + name, "&#") : 0;
		g_string_append_len(out, query, (gssize)name);
		if (has_any(query, name, telling))
			withhold(out, query + name, value, distinct, hidden);
		else
			g_string_append_len(out, query + name, (gssize)value);
		query += name + value;
	}
}

static char *mask_url(const char *url, bool distinct, GString *hidden)
{
	GString *out = g_string_new(NULL);
	/* libcurl also takes one slash, or three. */
	const char *scheme_end = strstr(url, ":/");
	const char *rest = scheme_end ? scheme_end + 1 + strspn(scheme_end + 1, "/") : url;
	g_string_append_len(out, url, rest - url);
	const char *user_end = memrchr(rest, '@', strcspn(rest, "/?#"));
	if (user_end) {
		withhold(out, rest, (size_t)(user_end - rest), false, hidden);
		rest = user_end;
	}
	size_t before_query = strcspn(rest, "?");
	mask_query(g_string_append_len(out, rest, (gssize)before_query), rest + before_query, distinct,
		   hidden);
	return g_string_free(out, false);
}

static bool is_harmless(const char *name, size_t length)
{
	static const char *const harmless[] = {
		"accept", "accept-*", "content-*",       "user-agent",        "cache-control", "if-*",
		"prefer", "range",    "idempotency-key", "x-idempotency-key", "*-version",     NULL
	};
	g_autofree char *lower = g_ascii_strdown(name, (gssize)length);
	const char *const *pattern = harmless;
	while (*pattern && !g_pattern_match_simple(*pattern, lower))
		pattern++;
	return *pattern && !has_any(name, length, (const char *const[]){ "token", "secret", "auth", NULL });
}

static char *mask_header(const char *header, GString *hidden)
{
	static const char *const schemes[] = { "Bearer ", "Basic ", "Token ", NULL };
	size_t start = strcspn(header, ":");
	if (is_harmless(header, start))
		return g_strdup(header);
	start = header[start] ? start + 1 + strspn(header + start + 1, " ") : 0;
	for (const char *const *scheme = schemes; *scheme; scheme++)
		if (g_ascii_strncasecmp(header + start, *scheme, strlen(*scheme)) == 0)
			start += strlen(*scheme);
	GString *out = g_string_new_len(header, (gssize)start);
	withhold(out, header + start, strlen(header + start), false, hidden);
	return g_string_free(out, false);
}

char *secret_mask_url(const char *url, bool distinct)
{
	return mask_url(url, distinct, NULL);
}

char *secret_mask_value(const char *value, bool distinct)
{
	GString *out = g_string_new(NULL);
	withhold(out, value, strlen(value), distinct, NULL);
	return g_string_free(out, false);
}

char *secret_mask_header(const char *header)
{
	return mask_header(header, NULL);
}

char **secret_values(const char *url, const GString *headers)
{
	g_autoptr(GString) hidden = g_string_new(NULL);
	g_free(mask_url(url, false, hidden));
	/* Which parts a password from its user. */
	g_strdelimit(hidden->str, ":", '\n');
	for (const char *at = headers->str; at < headers->str + headers->len; at += strlen(at) + 1)
		g_free(mask_header(at, hidden));
	return g_strsplit(hidden->str, "\n", -1);
}

static bool is_secret_parameter(const Options *options, const char *name, size_t length)
{
	g_autoptr(GString) hidden = g_string_new(NULL);
	g_free(mask_url(options->url, false, hidden));
	for (guint i = 0; i < options->headers->len; i++)
		g_free(mask_header(options->headers->pdata[i], hidden));
	g_autofree char *placeholder = g_strdup_printf("{%.*s}", (int)length, name);
	return strcasestr(hidden->str, placeholder) != NULL;
}

static bool is_surely_credential(const char *pair, const char *placeholder)
{
	static const char *const sure[] = { "token",         "secret",  "passw",     "credential",
					    "authorization", "cookie",  "signature", "apikey",
					    "api-key",       "api_key", NULL };
	return has_any(pair, strcspn(pair, ":="), sure) && strcasestr(pair, placeholder);
}

bool secret_is_field(const Options *options, const char *name)
{
	g_autofree char *placeholder = g_strdup_printf("{%s}", name);
	g_auto(GStrv) parts = g_strsplit_set(options->url, "?&", -1);
	g_autoptr(GString) user = g_string_new(NULL);
	g_free(mask_url(parts[0], false, user));
	bool is_secret = strcasestr(user->str, placeholder);
	for (char **part = parts + 1; *part; part++)
		is_secret |= is_surely_credential(*part, placeholder);
	for (guint i = 0; i < options->headers->len; i++)
		is_secret |= is_surely_credential(options->headers->pdata[i], placeholder);
	return is_secret;
}

static char *mask_parameter(const Options *options, const char *assignment)
{
	size_t name = strcspn(assignment, "=");
	const char *value = assignment + name + 1;
	if (!is_secret_parameter(options, assignment, name))
		return strstr(value, "://") ? mask_url(assignment, false, NULL) : g_strdup(assignment);
	GString *out = g_string_new_len(assignment, value - assignment);
	withhold(out, value, strlen(value), false, NULL);
	return g_string_free(out, false);
}

static bool is_url_with_secret(const char *text)
{
	g_autofree char *masked = text && strstr(text, "://") ? mask_url(text, false, NULL) : NULL;
	return masked && !g_str_equal(masked, text);
}

static char *mask_members(const Options *options, const char *json)
{
	g_autoptr(json_t) members = json_loads(json, 0, NULL);
	for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
		const char *name = json_object_iter_key(at);
		if (is_secret_parameter(options, name, strlen(name)) ||
		    is_url_with_secret(json_text_at(members, name)))
			return g_strdup(SECRET_MARK);
	}
	return g_strdup(json);
}

char *secret_mask_option(const Options *options, const Option *option, const char *text)
{
	if (!options->url || !(option->flags & SECRETIVE))
		return g_strdup(text);
	if (option->type == TYPE_PAIR)
		return mask_parameter(options, text);
	if (option->type == TYPE_LIST)
		return mask_header(text, NULL);
	return g_str_equal(option->name, "url") ? mask_url(text, false, NULL) : mask_members(options, text);
}
