#include "work/body.h"

#include "base/fd.h"
#include "base/strlist.h"
#include "base/text.h"
#include "work/media.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_BODY ((size_t)1 << 30)

struct Body {
	Template *template; /* NULL if every request has the same bytes */
	GBytes *bytes;      /* the latest, so that a thousand requests with one large body hold it once */
	char *charset;      /* NULL for UTF-8 */
	const char *type;   /* to add to the headers, or NULL */
	bool guesses_type;  /* for each request, as it is one placeholder */
};

static const char *path_of(const Options *options)
{
	if (!options->body || *options->body != '@')
		return NULL;
	return g_str_equal(options->body, "@-") ? "/dev/stdin" : options->body + 1;
}

static bool is_stdin(const char *path)
{
	struct stat file, input;
	return stat(path, &file) == 0 && fstat(STDIN_FILENO, &input) == 0 && file.st_dev == input.st_dev &&
	       file.st_ino == input.st_ino;
}

bool body_check(const Options *options, bool list_is_stdin, GError **error)
{
	const char *path = path_of(options), *text = options->body;
	if (path && list_is_stdin && is_stdin(path))
		return error_set(error, ERROR_INPUT,
				 "--body: standard input cannot hold both the body and the list: give the "
				 "list with -e or -f");
	return path || !text || !strpbrk(text, "./") || !g_file_test(text, G_FILE_TEST_IS_REGULAR) ||
	       error_set(error, ERROR_INPUT,
			 "--body: %s is a file: write @ before it (to send only its name, pipe that into "
			 "--body @-)",
			 text);
}

bool body_read_file(Options *options, GError **error)
{
	const char *path = path_of(options);
	if (!path)
		return true;
	options->body_file = fd_read_file(path, LARGEST_BODY);
	if (!options->body_file && errno == EFBIG)
		return error_set(error, ERROR_INPUT, "--body: %s is past the limit of 1 GiB", path);
	if (!options->body_file)
		return error_set_errno(error, ERROR_INPUT, "--body: cannot read %s%s", path,
				       strchr(path, '{') ? ", whose name takes no placeholders" : "");
	g_autofree char *earlier = options->body_digest;
	options->body_digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, options->body_file);
	return !earlier || g_str_equal(earlier, options->body_digest) ||
	       error_set(
		       error, ERROR_INPUT,
		       "--body: %s does not hold what it did when the run began: put that back to resume it",
		       path);
}

/* NULL with no error if it is data. Editors save UTF-8 whatever a file's label says, so that is tried first.
 */
static char *decode_file(const Options *options, GError **error)
{
	const char *type = media_given(options);
	if (type && !media_is_textual(type))
		return NULL;
	gsize size;
	const char *bytes = g_bytes_get_data(options->body_file, &size);
	char *text = text_decode(bytes, size, NULL, path_of(options), NULL, NULL);
	if (text)
		return text;
	g_autofree char *charset = media_charset(type, bytes, size);
	return text_decode(bytes, size, charset, path_of(options), NULL,
			   memchr(bytes, '\0', size) ? NULL : error);
}

char *body_file_text(const Options *options)
{
	return decode_file(options, NULL);
}

/* Takes the text. Its bytes are to be what their label says. */
static GBytes *encode(const Body *body, char *text, GError **error)
{
	gsize size = strlen(text);
	if (!body->charset)
		return g_bytes_new_take(text, size);
	char *bytes = g_convert(text, (gssize)size, body->charset, "UTF-8", NULL, &size, NULL);
	g_free(text);
	if (bytes)
		return g_bytes_new_take(bytes, size);
	error_set(error, ERROR_INPUT, "the body has a character that is not in its charset, %s",
		  body->charset);
	return NULL;
}

/* Programs write an empty object as {}, and a file may be one that a program wrote. */
static bool check_no_empty_object(const Body *body, unsigned other_uses, GError **error)
{
	return !template_has_bare_element(body->template) || !(other_uses & USES_RECORDS) ||
	       error_set(error, ERROR_INPUT, "--body: " BARE_ELEMENT_ADVICE);
}

/* A name that nobody knows, such as utf8mb4 or binary, leaves the text in UTF-8. */
static bool needs_converting(const char *charset)
{
	g_autoptr(TextDecoder) known = text_decoder_new(charset, NULL);
	return charset && known && g_ascii_strcasecmp(charset, "UTF-8") != 0;
}

/* An editor's last line end would become part of a form's last value. */
static void drop_line_ends(char *text)
{
	for (char *end = text + strlen(text); end > text && strchr("\r\n", end[-1]);)
		*--end = '\0';
}

/* Takes the text. */
static bool take_text(Body *body, const Glossary *glossary, char *taken, GError **error)
{
	g_autofree char *text = taken;
	const Options *options = glossary->scope->options;
	const char *given = media_given(options);
	body->type = given ? NULL : media_guess(text);
	Context context = media_context(given ? given : body->type);
	if (options->body_file && context == CONTEXT_FORM)
		drop_line_ends(text);
	g_autofree char *charset = media_charset(given, text, strlen(text));
	body->charset = needs_converting(charset) ? g_steal_pointer(&charset) : NULL;

	if (template_is_needed(glossary, text)) {
		body->template = template_new(glossary, text, context, error);
		g_prefix_error(error, "--body: ");
		body->guesses_type = !given && body->template && template_is_lone(body->template);
		return body->template != NULL;
	}
	body->bytes = encode(body, g_steal_pointer(&text), error);
	return body->bytes != NULL;
}

static bool is_text_in(const char *charset, const char *bytes, size_t size, const char *text)
{
	g_autofree char *read = g_convert(bytes, (gssize)size, "UTF-8", charset, NULL, NULL, NULL);
	return read && g_str_equal(read + text_mark_size(read), text);
}

/* A table or a plain text that has a type and no placeholders stays as it is, unless that belies its charset.
 */
static bool is_upload(const Glossary *glossary, const char *text)
{
	const Options *options = glossary->scope->options;
	const char *type = media_given(options);
	if (!type || (media_context(type) != CONTEXT_CSV && media_context(type) != CONTEXT_TEXT))
		return false;
	gsize size;
	const char *bytes = g_bytes_get_data(options->body_file, &size);
	g_autofree char *undecoded = text ? NULL : g_strndup(bytes, size);
	g_autofree char *charset = text ? media_charset(type, bytes, size) : NULL;
	return !template_is_needed(glossary, text ? text : undecoded) &&
	       (!charset || is_text_in(charset, bytes, size, text));
}

static bool take_file(Body *body, const Glossary *glossary, unsigned other_uses, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(GError) failure = NULL;
	g_autofree char *text = decode_file(options, &failure);
	bool is_data = (!text && !failure) || is_upload(glossary, text);
	if (text && !is_data)
		return take_text(body, glossary, g_steal_pointer(&text), error) &&
		       (!body->template || check_no_empty_object(body, other_uses, error));
	if (!is_data)
		return error_set(error, ERROR_INPUT,
				 "--body: %s (name its own in a header, as in 'Content-Type: text/plain; "
				 "charset=windows-1252')",
				 failure->message);
	body->bytes = g_bytes_ref(options->body_file);
	return media_given(options) ||
	       error_set(error, ERROR_INPUT,
			 "--body: %s is not text: to send it as it is, give its Content-Type with --header",
			 path_of(options));
}

Body *body_new(const Glossary *glossary, unsigned other_uses, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(Body) body = g_new0(Body, 1);
	bool is_sound = options->body_file ? take_file(body, glossary, other_uses, error)
					   : take_text(body, glossary, g_strdup(options->body), error);
	return is_sound ? g_steal_pointer(&body) : NULL;
}

static bool expand(Body *body, const Values *values, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	if (!template_expand(body->template, values, text, error))
		return false;
	if (body->guesses_type)
		body->type = media_guess(text->str);
	g_autoptr(GBytes) bytes = encode(body, g_string_free(g_steal_pointer(&text), false), error);
	if (bytes && !(body->bytes && g_bytes_equal(bytes, body->bytes))) {
		g_bytes_unref(body->bytes);
		body->bytes = g_bytes_ref(bytes);
	}
	return bytes != NULL;
}

GBytes *body_fill(Body *body, const Values *values, GString *headers, GError **error)
{
	if (body->template && !expand(body, values, error))
		return NULL;
	if (body->type)
		strlist_add(headers, body->type);
	return body->bytes;
}

bool body_has_secret(const Body *body)
{
	return body->template && (template_uses(body->template) & PLACEHOLDER_ENV);
}

void body_free(Body *body)
{
	if (!body)
		return;
	template_free(body->template);
	g_bytes_unref(body->bytes);
	g_free(body->charset);
	g_free(body);
}
