#include "work/request.h"

#include "base/fd.h"
#include "base/show.h"
#include "base/strlist.h"
#include "base/text.h"
#include "settings/secrets.h"

#include <errno.h>
#include <string.h>

#define LARGEST_BODY ((size_t)1 << 30)
#define TOKEN G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~"
#define CONTENT_TYPE "Content-Type:"
#define BLANKS " \t\r\n"

struct RequestForm {
	Template *url;
	GPtrArray *headers; /* of Template */
	Template *body;     /* NULL if every request has the same */
	bool lacks_type;    /* and its body is one placeholder, so each request's is told from its value */
	char *method;
	Request request;
};

/* One with a placeholder may turn out to be. */
static bool is_textual(const char *header)
{
	static const char *const patterns[] = { "text/*", "multipart/*", "*json*", "*xml",     "*urlencoded",
						"*yaml",  "*graphql",    "*sql",   "*sparql*", "*script",
						"*csv",   "*{*",         NULL };
	const char *value = header + strlen(CONTENT_TYPE);
	g_autofree char *type = g_strstrip(g_ascii_strdown(value, (gssize)strcspn(value, ";")));
	const char *const *pattern = patterns;
	while (*pattern && !g_pattern_match_simple(*pattern, type))
		pattern++;
	return *pattern != NULL;
}

bool request_read_body(Options *options, GError **error)
{
	if (!options->body || *options->body != '@')
		return true;
	const char *path = options->body + 1;
	options->body_file = fd_read_file(path, LARGEST_BODY);
	if (!options->body_file)
		return errno == EFBIG
			       ? error_set(error, ERROR_INPUT, "--body: %s is past the limit of 1 GiB", path)
			       : error_set_errno(error, ERROR_INPUT, "--body: cannot read %s", path);
	g_autofree char *earlier = options->body_digest;
	options->body_digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, options->body_file);
	return !earlier || g_str_equal(earlier, options->body_digest) ||
	       error_set(
		       error, ERROR_INPUT,
		       "--body: %s does not hold what it did when the run began: put that back to resume it",
		       path);
}

/* A file that is data rather than text is left in `data`, though the call fails. */
static char *body_text(const Options *options, const char *type, GBytes **data, GError **error)
{
	if (!options->body_file)
		return g_strdup(options->body);
	gsize size;
	const char *bytes = g_bytes_get_data(options->body_file, &size);
	bool is_data = type && !is_textual(type);
	char *text =
		is_data ? NULL : text_decode(bytes, size, NULL, options->body + 1, &(size_t){ 0 }, error);
	if (is_data || (!text && memchr(bytes, '\0', size)))
		*data = g_bytes_ref(options->body_file);
	return text;
}

static const char *type_of_body(const char *body)
{
	body += strspn(body, BLANKS);
	char after = *body ? body[1 + strspn(body + 1, BLANKS)] : '\0';
	if (*body == '[' || *body == '"' || (*body == '{' && (after == '"' || after == '}')))
		return CONTENT_TYPE " application/json";
	if (*body == '<')
		return CONTENT_TYPE " application/xml";
	size_t name = strspn(body, TOKEN "[]");
	return name > 0 && body[name] == '=' ? CONTENT_TYPE " application/x-www-form-urlencoded"
					     : CONTENT_TYPE " text/plain; charset=utf-8";
}

static Context context_of_type(const char *header)
{
	return strcasestr(header, "json")         ? CONTEXT_JSON
	       : strcasestr(header, "urlencoded") ? CONTEXT_FORM
	       : strcasestr(header, "xml")        ? CONTEXT_XML
						  : CONTEXT_TEXT;
}

static Template *parse(const Glossary *glossary, const char *text, Context context, GError **error)
{
	Template *template = template_new(glossary, text, context, error);
	if (!template)
		g_prefix_error(error, "%s: ",
			       context == CONTEXT_URL      ? "the URL"
			       : context == CONTEXT_HEADER ? "--header"
							   : "--body");
	return template;
}

static bool add_header(RequestForm *form, const Glossary *glossary, const char *header, GError **error)
{
	size_t name = strspn(header, TOKEN);
	if (name == 0 || header[name] != ':' || strpbrk(header, "\r\n")) {
		g_autofree char *masked = secret_mask_header(header);
		g_autofree char *shown = show_excerpt(masked);
		return error_set(error, ERROR_INPUT, "--header: \"%s\" is not NAME: VALUE on one line",
				 shown);
	}
	Template *template = parse(glossary, header, CONTEXT_HEADER, error);
	if (template)
		g_ptr_array_add(form->headers, template);
	return template != NULL;
}

static const char *given_type(const Options *options)
{
	for (guint i = 0; i < options->headers->len; i++)
		if (g_ascii_strncasecmp(options->headers->pdata[i], CONTENT_TYPE, strlen(CONTENT_TYPE)) == 0)
			return options->headers->pdata[i];
	return NULL;
}

static bool add_body(RequestForm *form, const Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	const char *given = given_type(options);
	g_autoptr(GError) failure = NULL;
	g_autofree char *text = body_text(options, given, &form->request.body, &failure);
	if (form->request.body)
		return given || error_set(error, ERROR_INPUT,
					  "--body: %s is not text: to send it as it is, give its "
					  "Content-Type with --header",
					  options->body + 1);
	if (!text) {
		g_propagate_prefixed_error(error, g_steal_pointer(&failure), "--body: ");
		return false;
	}
	const char *type = given ? given : type_of_body(text);
	if (!template_is_needed(glossary, text)) {
		size_t size = strlen(text);
		form->request.body = g_bytes_new_take(g_steal_pointer(&text), size);
		return given || add_header(form, glossary, type, error);
	}
	form->body = parse(glossary, text, context_of_type(type), error);
	if (!form->body)
		return false;
	form->request.body_has_secret = template_uses(form->body) & PLACEHOLDER_ENV;
	form->lacks_type = !given && template_is_lone(form->body);
	return given || form->lacks_type || add_header(form, glossary, type, error);
}

static bool choose_method(RequestForm *form, const Options *options, GError **error)
{
	form->method = g_ascii_strup(options->method ? options->method : options->body ? "POST" : "GET", -1);
	form->request.method = form->method;
	if (form->method[strspn(form->method, TOKEN)])
		return error_set(error, ERROR_INPUT, "--method: \"%s\" is not a method", options->method);
	return !options->body || !g_str_equal(form->method, "HEAD") ||
	       error_set(error, ERROR_INPUT, "--body: a HEAD request has none");
}

RequestForm *request_form_new(const Glossary *glossary, GError **error)
{
	const Options *options = glossary->scope->options;
	g_autoptr(RequestForm) form = g_new0(RequestForm, 1);
	form->headers = g_ptr_array_new_with_free_func((GDestroyNotify)template_free);
	form->request = (Request){ .url = g_string_new(NULL), .headers = g_string_new(NULL) };
	if (!choose_method(form, options, error) ||
	    !(form->url = parse(glossary, options->url, CONTEXT_URL, error)))
		return NULL;
	for (guint i = 0; i < options->headers->len; i++)
		if (!add_header(form, glossary, options->headers->pdata[i], error))
			return NULL;
	return !options->body || add_body(form, glossary, error) ? g_steal_pointer(&form) : NULL;
}

static bool check_url(const char *url, bool for_display, GError **error)
{
	bool has_scheme = g_ascii_strncasecmp(url, "http://", strlen("http://")) == 0 ||
			  g_ascii_strncasecmp(url, "https://", strlen("https://")) == 0;
	return has_scheme || (for_display && *url == '{') ||
	       error_set(error, ERROR_INPUT, "the URL does not begin with http:// or https://");
}

static bool check_nothing_withheld(const Request *request, GError **error)
{
	const GString *headers = request->headers;
	bool is_withheld = strstr(request->url->str, SECRET_MARK) ||
			   strstr(request->url->str, SECRET_MARK_IN_URL) ||
			   memmem(headers->str, headers->len, SECRET_MARK, strlen(SECRET_MARK));
	return !is_withheld || error_set(error, ERROR_INPUT,
					 "it held a credential, which was not stored: give the list again");
}

/* A thousand requests with one large body hold it once. A NUL follows its bytes. */
static bool fill_body(RequestForm *form, const Values *values, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	if (!template_expand(form->body, values, text, error))
		return false;
	g_autoptr(GBytes) body = g_string_free_to_bytes(g_steal_pointer(&text));
	if (!form->request.body || !g_bytes_equal(body, form->request.body)) {
		g_bytes_unref(form->request.body);
		form->request.body = g_steal_pointer(&body);
	}
	return true;
}

const Request *request_form_fill(RequestForm *form, const Values *values, GError **error)
{
	Request *request = &form->request;
	if (!template_expand(form->url, values, g_string_truncate(request->url, 0), error) ||
	    !check_url(request->url->str, values->for_display, error) ||
	    (form->body && !fill_body(form, values, error)))
		return NULL;
	g_string_truncate(request->headers, 0);
	for (guint i = 0; i < form->headers->len; i++) {
		if (!template_expand(form->headers->pdata[i], values, request->headers, error))
			return NULL;
		g_string_append_c(request->headers, '\0');
	}
	if (form->lacks_type)
		strlist_add(request->headers, type_of_body(g_bytes_get_data(request->body, NULL)));
	return values->for_display || check_nothing_withheld(request, error) ? request : NULL;
}

void request_form_free(RequestForm *form)
{
	if (!form)
		return;
	template_free(form->url);
	template_free(form->body);
	g_ptr_array_unref(form->headers);
	g_free(form->method);
	g_string_free(form->request.url, true);
	g_string_free(form->request.headers, true);
	g_bytes_unref(form->request.body);
	g_free(form);
}
