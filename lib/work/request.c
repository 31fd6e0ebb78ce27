#include "work/request.h"

#include "base/show.h"
#include "settings/secrets.h"
#include "work/body.h"
#include "work/media.h"

#include <string.h>

struct RequestForm {
	Template *url;
	GPtrArray *headers; /* of Template */
	unsigned uses;      /* of those two */
	Body *body;
	char *method;
	Request request;
};

static Template *parse(RequestForm *form, const Glossary *glossary, const char *text, Context context,
		       GError **error)
{
	Template *template = template_new(glossary, text, context, error);
	if (template)
		form->uses |= template_uses(template);
	else
		g_prefix_error(error, "%s: ", context == CONTEXT_URL ? "the URL" : "--header");
	return template;
}

static bool add_header(RequestForm *form, const Glossary *glossary, const char *header, GError **error)
{
	size_t name = strspn(header, HTTP_TOKEN);
	if (name == 0 || header[name] != ':' || strpbrk(header, "\r\n")) {
		g_autofree char *masked = secret_mask_header(header);
		g_autofree char *shown = show_excerpt(masked);
		return error_set(error, ERROR_INPUT, "--header: \"%s\" is not NAME: VALUE on one line",
				 shown);
	}
	Template *template = parse(form, glossary, header, CONTEXT_HEADER, error);
	if (template)
		g_ptr_array_add(form->headers, template);
	return template != NULL;
}

static bool choose_method(RequestForm *form, const Options *options, GError **error)
{
	form->method = g_ascii_strup(options->method ? options->method : options->body ? "POST" : "GET", -1);
	form->request.method = form->method;
	if (form->method[strspn(form->method, HTTP_TOKEN)])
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
	    !(form->url = parse(form, glossary, options->url, CONTEXT_URL, error)))
		return NULL;
	for (guint i = 0; i < options->headers->len; i++)
		if (!add_header(form, glossary, options->headers->pdata[i], error))
			return NULL;
	if (options->body && !(form->body = body_new(glossary, form->uses, error)))
		return NULL;
	form->request.body_has_secret = form->body && body_has_secret(form->body);
	return g_steal_pointer(&form);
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

const Request *request_form_fill(RequestForm *form, const Values *values, GError **error)
{
	Request *request = &form->request;
	if (!template_expand(form->url, values, g_string_truncate(request->url, 0), error) ||
	    !check_url(request->url->str, values->for_display, error))
		return NULL;
	g_string_truncate(request->headers, 0);
	for (guint i = 0; i < form->headers->len; i++) {
		if (!template_expand(form->headers->pdata[i], values, request->headers, error))
			return NULL;
		g_string_append_c(request->headers, '\0');
	}
	if (form->body && !(request->body = body_fill(form->body, values, request->headers, error)))
		return NULL;
	return values->for_display || check_nothing_withheld(request, error) ? request : NULL;
}

void request_form_free(RequestForm *form)
{
	if (!form)
		return;
	template_free(form->url);
	body_free(form->body);
	g_ptr_array_unref(form->headers);
	g_free(form->method);
	g_string_free(form->request.url, true);
	g_string_free(form->request.headers, true);
	g_free(form);
}
