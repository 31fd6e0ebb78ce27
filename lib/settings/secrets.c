#include "settings/secrets.h"

#include "base/json.h"
#include "base/strlist.h"

#include <string.h>

enum {
	DIGEST_SHOWN = 12,
};

typedef struct {
	bool distinct;   /* a digest follows the mark */
	bool renewable;  /* withholds only what may be renewed while the work stays the same */
	GString *hidden; /* unless it is NULL, gathers all that is to be withheld, a line for each */
} Mask;

/* What a word in a name says of the value. */
typedef enum {
	WORD_PAGING = 1 << 0, /* with it a token is a place in a list */
	WORD_HINT = 1 << 1,
	WORD_SECRET = 1 << 2,
} WordKind;

static unsigned kind_of_word(const char *word, const char *before)
{
	static const char *const endings[] = { "token",         "tokens",    "secret",     "secrets",
					       "password",      "passwd",    "passphrase", "apikey",
					       "cookie",        "signature", "credential", "credentials",
					       "authorization", NULL };
	static const char *const hints[] = { "pass",      "passcode",   "pwd",        "sig",
					     "auth",      "oauth",      "authcode",   "jwt",
					     "session",   "sessionid",  "jsessionid", "key",
					     "accesskey", "appkey",     "authkey",    "privatekey",
					     "secretkey", "sessionkey", "accesscode", NULL };
	static const char *const paging[] = { "page",  "next", "continuation", "cursor", "skip",
					      "delta", "sync", "idempotency",  NULL };
	unsigned kind = g_strv_contains(hints, word) ? WORD_HINT : 0;
	for (const char *const *ending = endings; *ending; ending++)
		kind |= g_str_has_suffix(word, *ending) ? WORD_SECRET : 0;
	for (const char *const *start = paging; *start; start++)
		kind |= g_str_has_prefix(word, *start) ? WORD_PAGING : 0;
	return g_str_equal(word, "key") && g_strcmp0(before, "api") == 0 ? WORD_SECRET : kind;
}

/* As in xAPIKey: x, API and Key. */
static size_t word_length(const char *text)
{
	size_t capitals = strspn(text, G_CSET_A_2_Z);
	size_t small = strspn(text + capitals, G_CSET_a_2_z);
	return capitals > 1 && small > 1 ? capitals - 1 : capitals + small;
}

typedef struct {
	unsigned any;  /* the kinds of all its words */
	unsigned last; /* token_type names no token */
} Name;

static Name read_name(const char *text, size_t length)
{
	Name name = { 0 };
	g_autofree char *before = NULL;
	for (const char *at = text; at < text + length;) {
		size_t size = word_length(at);
		if (size == 0) {
			bool is_encoded = *at == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
			at += is_encoded ? strlen("%5B") : 1;
			continue;
		}
		char *word = g_ascii_strdown(at, (gssize)size);
		name.last =
			size == length && g_str_equal(word, "code") ? WORD_HINT : kind_of_word(word, before);
		name.any |= name.last;
		g_free(before);
		before = word;
		at += size;
	}
	return name;
}

static bool is_renewable(Name name)
{
	return (name.last & WORD_SECRET) && !(name.any & WORD_PAGING);
}

bool secret_is_variable(const char *name)
{
	Name words = read_name(name, strlen(name));
	return (words.last & (WORD_HINT | WORD_SECRET)) && !(words.any & WORD_PAGING);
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

/* The digest is of the first `telling` bytes. */
static void withhold(GString *out, const char *text, size_t length, size_t telling, const Mask *mask)
{
	if (mask->hidden)
		g_string_append_c(g_string_append_len(mask->hidden, text, (gssize)length), '\n');
	if (is_only_placeholders(text, length)) {
		g_string_append_len(out, text, (gssize)length);
		return;
	}
	g_string_append(out, SECRET_MARK);
	g_autofree char *digest =
		mask->distinct ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, (gssize)telling)
			       : NULL;
	g_string_append_len(out, digest ? digest : "", digest ? DIGEST_SHOWN : 0);
}

static void mask_query(GString *out, const char *query, const Mask *mask)
{
	while (*query) {
		size_t length = strcspn(query + 1, "=&#");
		Name name = read_name(query + 1, length);
		bool has_value = query[1 + length] == '=';
		size_t start = 1 + length + has_value;
		size_t value = has_value ? strcspn(query + start, "&#") : 0;
		g_string_append_len(out, query, (gssize)start);
		if (mask->renewable ? is_renewable(name) : name.any & (WORD_HINT | WORD_SECRET))
			withhold(out, query + start, value, value, mask);
		else
			g_string_append_len(out, query + start, (gssize)value);
		query += start + value;
	}
}

/* Another user is other work, and another password is not. */
static void mask_user(GString *out, const char *text, size_t length, const Mask *mask)
{
	const char *colon = text;
	while (colon < text + length && *colon != ':')
		colon += g_str_has_prefix(colon, "{env:") ? strlen("{env:") : 1;
	size_t user = (size_t)(colon - text);
	size_t kept = mask->renewable ? user : 0;
	withhold(g_string_append_len(out, text, (gssize)kept), text + kept, length - kept, user - kept, mask);
}

static char *mask_url(const char *url, const Mask *mask)
{
	GString *out = g_string_new(NULL);
	/* libcurl also takes one slash, or three. */
	const char *scheme_end = strstr(url, ":/");
	const char *rest = scheme_end ? scheme_end + 1 + strspn(scheme_end + 1, "/") : url;
	g_string_append_len(out, url, rest - url);
	const char *user_end = memrchr(rest, '@', strcspn(rest, "/?#"));
	if (user_end) {
		mask_user(out, rest, (size_t)(user_end - rest), mask);
		rest = user_end;
	}
	size_t before_query = strcspn(rest, "?");
	mask_query(g_string_append_len(out, rest, (gssize)before_query), rest + before_query, mask);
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
	return *pattern && !strstr(lower, "token") && !strstr(lower, "secret") && !strstr(lower, "auth");
}

static char *mask_header(const char *header, const Mask *mask)
{
	static const char *const schemes[] = { "Bearer ", "Basic ", "Token ", NULL };
	size_t start = strcspn(header, ":");
	if (mask->renewable ? !is_renewable(read_name(header, start)) : is_harmless(header, start))
		return g_strdup(header);
	start = header[start] ? start + 1 + strspn(header + start + 1, " ") : 0;
	for (const char *const *scheme = schemes; *scheme; scheme++)
		if (g_ascii_strncasecmp(header + start, *scheme, strlen(*scheme)) == 0)
			start += strlen(*scheme);
	GString *out = g_string_new_len(header, (gssize)start);
	withhold(out, header + start, strlen(header + start), 0, mask);
	return g_string_free(out, false);
}

char *secret_mask_url(const char *url, bool distinct)
{
	return mask_url(url, &(Mask){ .distinct = distinct });
}

char *secret_mask_value(const char *value, bool distinct)
{
	GString *out = g_string_new(NULL);
	withhold(out, value, strlen(value), strlen(value), &(Mask){ .distinct = distinct });
	return g_string_free(out, false);
}

char *secret_mask_header(const char *header)
{
	return mask_header(header, &(Mask){ 0 });
}

char **secret_values(const char *url, const GString *headers)
{
	g_autoptr(GString) hidden = g_string_new(NULL);
	g_free(mask_url(url, &(Mask){ .hidden = hidden }));
	/* Which parts a password from its user. */
	g_strdelimit(hidden->str, ":", '\n');
	strlist_foreach (headers, at)
		g_free(mask_header(at, &(Mask){ .hidden = hidden }));
	return g_strsplit(hidden->str, "\n", -1);
}

static size_t count_in_bytes(const char *bytes, size_t size, const char *placeholder)
{
	size_t count = 0, length = strlen(placeholder);
	for (size_t at = 0; at + length <= size; at++)
		count += bytes[at] == '{' && g_ascii_strncasecmp(bytes + at, placeholder, length) == 0;
	return count;
}

static size_t count_in(const char *text, const char *placeholder)
{
	return text ? count_in_bytes(text, strlen(text), placeholder) : 0;
}

/* A file in UTF-16 cannot be searched as it is, and counts as a use. */
static size_t count_in_body(const Options *options, const char *placeholder)
{
	if (!options->body_file)
		return count_in(options->body, placeholder);
	gsize size;
	const char *file = g_bytes_get_data(options->body_file, &size);
	return memchr(file, '\0', size) ? 1 : count_in_bytes(file, size, placeholder);
}

static size_t count_uses(const Options *options, const char *placeholder)
{
	size_t count = count_in(options->url, placeholder) + count_in(options->output_file, placeholder) +
		       count_in_body(options, placeholder);
	for (guint i = 0; i < options->headers->len; i++)
		count += count_in(options->headers->pdata[i], placeholder);
	for (guint i = 0; i < options->params->len; i++)
		count += count_in(options->params->pdata[i], placeholder);
	return count;
}

static bool is_secret_parameter(const Options *options, const char *name, size_t length, const Mask *mask)
{
	g_autoptr(GString) hidden = g_string_new(NULL);
	Mask gather = { .renewable = mask->renewable, .hidden = hidden };
	g_free(mask_url(options->url, &gather));
	for (guint i = 0; i < options->headers->len; i++)
		g_free(mask_header(options->headers->pdata[i], &gather));
	g_autofree char *placeholder = g_strdup_printf("{%.*s}", (int)length, name);
	size_t count = count_in(hidden->str, placeholder);
	return count > 0 && (!mask->renewable || count == count_uses(options, placeholder));
}

static bool is_surely_credential(const char *pair, const char *placeholder)
{
	return (read_name(pair, strcspn(pair, ":=")).any & WORD_SECRET) && strcasestr(pair, placeholder);
}

bool secret_is_field(const Options *options, const char *name)
{
	g_autofree char *placeholder = g_strdup_printf("{%s}", name);
	g_auto(GStrv) parts = g_strsplit_set(options->url, "?&", -1);
	g_autoptr(GString) user = g_string_new(NULL);
	g_free(mask_url(parts[0], &(Mask){ .hidden = user }));
	bool is_secret = strcasestr(user->str, placeholder);
	for (char **part = parts + 1; *part; part++)
		is_secret |= is_surely_credential(*part, placeholder);
	for (guint i = 0; i < options->headers->len; i++)
		is_secret |= is_surely_credential(options->headers->pdata[i], placeholder);
	return is_secret;
}

static char *mask_parameter(const Options *options, const char *assignment, const Mask *mask)
{
	size_t name = strcspn(assignment, "=");
	const char *value = assignment + name + 1;
	if (!is_secret_parameter(options, assignment, name, mask))
		return strstr(value, "://") ? mask_url(assignment, mask) : g_strdup(assignment);
	GString *out = g_string_new_len(assignment, value - assignment);
	withhold(out, value, strlen(value), 0, mask);
	return g_string_free(out, false);
}

/* NULL if the member holds no credential. */
static char *mask_member(const Options *options, const json_t *members, const char *name, const Mask *mask)
{
	if (is_secret_parameter(options, name, strlen(name), mask))
		return g_strdup(SECRET_MARK);
	const char *text = json_text_at(members, name);
	g_autofree char *masked = text && strstr(text, "://") ? mask_url(text, mask) : NULL;
	return g_strcmp0(masked, text) != 0 ? g_steal_pointer(&masked) : NULL;
}

static char *mask_members(const Options *options, const char *json, const Mask *mask)
{
	g_autoptr(json_t) members = json_loads(json, 0, NULL);
	bool has_secret = false;
	for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
		g_autofree char *masked = mask_member(options, members, json_object_iter_key(at), mask);
		if (masked)
			json_object_iter_set_new(members, at, json_string(masked));
		has_secret |= masked != NULL;
	}
	return has_secret && mask->renewable ? json_dumps(members, 0)
					     : g_strdup(has_secret ? SECRET_MARK : json);
}

static char *mask_elements(const char *list, const Mask *mask)
{
	g_auto(GStrv) elements = g_strsplit(list, ",", -1);
	for (char **element = elements; *element; element++) {
		g_autofree char *plain = *element;
		*element = strstr(plain, "://") ? mask_url(plain, mask) : g_strdup(plain);
	}
	return g_strjoinv(",", elements);
}

static char *mask_option(const Options *options, const Option *option, const char *text, const Mask *mask)
{
	if (options->url && g_str_equal(option->name, "elements"))
		return mask_elements(text, mask);
	if (!options->url || !(option->flags & SECRETIVE))
		return g_strdup(text);
	if (option->type == TYPE_PAIR)
		return mask_parameter(options, text, mask);
	if (option->type == TYPE_LIST)
		return mask_header(text, mask);
	return g_str_equal(option->name, "url") ? mask_url(text, mask) : mask_members(options, text, mask);
}

char *secret_mask_option(const Options *options, const Option *option, const char *text)
{
	return mask_option(options, option, text, &(Mask){ 0 });
}

char *secret_identify_option(const Options *options, const Option *option, const char *text)
{
	return mask_option(options, option, text, &(Mask){ .renewable = true });
}
