/* Whatever an element holds, it stays one value in each part of a request, and can be read back from it. */
#include "support.h"

#include "base/json.h"
#include "settings/secrets.h"
#include "work/work.h"

static void check_encoded(const char *text, const char *before, const char *after, const char *element)
{
	g_assert_true(g_str_has_prefix(text, before));
	text += strlen(before);
	const char *end = text + strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-._~%");
	g_assert_cmpstr(end, ==, after);
	g_autofree char *value = g_uri_unescape_segment(text, end, NULL);
	g_assert_cmpstr(value, ==, element);
}

static void check_form(const char *body, const char *element)
{
	check_encoded(body, "a=", "&b=1", element);
}

static void check_json(const char *body, const char *element)
{
	g_autoptr(json_t) json = json_loads(body, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
	g_assert_cmpuint(json_object_size(json), ==, 2);
	g_assert_cmpstr(json_text_at(json, "in\"side"), ==, element);
	if (json_is_number(json_object_get(json, "bare")))
		g_assert_true(json_number_value(json_object_get(json, "bare")) ==
			      g_ascii_strtod(element, NULL));
	else
		g_assert_cmpstr(json_text_at(json, "bare"), ==, element);
}

static void check_xml(const char *body, const char *element G_GNUC_UNUSED)
{
	const char *value = body + strlen("<a b='");
	g_assert_cmpstr(value + strcspn(value, "<>'\""), ==, "'/>");
}

static const struct {
	const char *template;
	void (*check)(const char *body, const char *element);
} bodies[] = {
	{ "a={}&b=1", check_form },
	{ "{\"in\\\"side\": \"{}\", \"bare\": {Region}}", check_json },
	{ "<a b='{}'/>", check_xml },
};

void fuzz(Bytes input)
{
	size_t body = take_choice(&input, G_N_ELEMENTS(bodies));
	g_autofree char *element = text_of(input);
	g_autoptr(Options) options = options_plain(VERB_HTTP, "/state");
	g_array_append_vals(options->dimensions,
			    &(DimensionSpec){ .name = "Region", .where = g_ptr_array_new() }, 1);
	options->url = "http://host.invalid/{}/end?a=1";
	options->body = bodies[body].template;
	g_ptr_array_add(options->headers, "Region: {}");
	Scope scope = { .options = options, .today = "2024-03-01" };
	g_autoptr(Work) work = work_new(&scope, NULL);
	g_assert_nonnull(work);

	const Request *request =
		work_request(work, &(Binding){ .records = element, .count = 1 }, false, NULL);
	bool leads_away = !*element || g_str_equal(element, ".") || g_str_equal(element, "..");
	if (!request) {
		bool is_withheld = strstr(element, SECRET_MARK) || strstr(element, SECRET_MARK_IN_URL);
		g_assert_true(leads_away || is_withheld || !g_utf8_validate(element, -1, NULL));
		return;
	}
	g_assert_false(leads_away);
	check_encoded(request->url->str, "http://host.invalid/", "/end?a=1", element);
	g_assert_null(strpbrk(request->headers->str, "\r\n"));
	bodies[body].check(g_bytes_get_data(request->body, NULL), element);
}
