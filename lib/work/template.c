#include "work/template.h"

#include "base/show.h"
#include "work/escape.h"
#include "work/path.h"

#include <string.h>

struct Template {
	char *text;
	GArray *placeholders; /* of Placeholder, pointing into text */
	Context context;
	unsigned uses;
	bool is_list;
	bool has_bare_element;
};

typedef struct {
	bool for_process;        /* see placeholder_check */
	bool refuses_braces;     /* that are no placeholder */
	bool is_stored;          /* or printed, so it takes no secret */
	unsigned refused;        /* a set of PlaceholderKind */
	const char *why_refused; /* follows the placeholder in the error */
} Rules;

static const Rules rules_by_context[] = {
	[CONTEXT_ARGUMENT] = { .for_process = true },
	[CONTEXT_PARAMETER] = { .for_process = true },
	[CONTEXT_FILE_NAME] = { .refuses_braces = true,
				.is_stored = true,
				.refused = PLACEHOLDER_SHARE,
				.why_refused = "is a temporary file: use {thread} or {share_index}" },
	[CONTEXT_KEY] = { .refuses_braces = true,
			  .is_stored = true,
			  .refused = USES_BINDING,
			  .why_refused =
				  "differs from task to task, and a key is the whole run's: use {today}, "
				  "{yesterday} or a parameter" },
	[CONTEXT_URL] = { .refuses_braces = true },
	[CONTEXT_TEXT] = { 0 },
};

static bool refuse(const Placeholder *placeholder, const char *why, GError **error)
{
	return error_set(error, ERROR_INPUT, "%.*s %s", placeholder->length, placeholder->start, why);
}

static bool check_no_braces(const char *text, size_t size, GError **error)
{
	size_t at = strcspn(text, "{}");
	if (at >= size)
		return true;
	g_autofree char *braces = g_strndup(text + at, MIN(strcspn(text + at, "}") + 1, size - at));
	g_autofree char *shown = show_excerpt(braces);
	return error_set(
		error, ERROR_INPUT,
		"\"%s\" is no placeholder here: check its spelling, or add --no-placeholders to keep it",
		shown);
}

GHashTable *template_secrets(void)
{
	static GHashTable *secrets;
	if (!secrets)
		secrets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return secrets;
}

static bool note_secret(const Glossary *glossary, const Placeholder *placeholder, GError **error)
{
	g_autoptr(GString) secret = g_string_new(NULL);
	if (!value_append(&(Values){ .glossary = glossary }, placeholder, secret, error))
		return false;
	escape_add_spellings(template_secrets(), secret->str);
	return true;
}

static bool check_elements(Template *template, const Options *options, const Placeholder *placeholder,
			   GError **error)
{
	if (options->join)
		return *options->join || error_set(error, ERROR_INPUT, "the separator of --join is empty");
	template->is_list =
		template->context == CONTEXT_ARGUMENT &&strlen(template->text) == (size_t)placeholder->length;
	return template->is_list ||
	       refuse(placeholder, "needs --join SEPARATOR, unless it is a whole argument of the command",
		      error);
}

static bool add_placeholder(Template *template, const Glossary *glossary, const Placeholder *placeholder,
			    GError **error)
{
	const Rules *rules = &rules_by_context[template->context];
	unsigned uses = placeholder->kind;
	if (placeholder->kind == PLACEHOLDER_PARAMETER) {
		if (!placeholder->term->value)
			return refuse(placeholder,
				      "is not set yet: a value can use only the parameters before it", error);
		uses |= placeholder->term->value->uses;
	}
	if (rules->is_stored && (uses & PLACEHOLDER_ENV))
		return refuse(placeholder,
			      "reads a secret from the environment, and this text is stored and printed",
			      error);
	if (uses & rules->refused)
		return refuse(placeholder, rules->why_refused, error);
	if (!placeholder_check(glossary, placeholder, rules->for_process, error))
		return false;
	template->uses |= uses;
	g_array_append_vals(template->placeholders, placeholder, 1);
	if (placeholder->kind == PLACEHOLDER_ELEMENTS)
		return check_elements(template, glossary->scope->options, placeholder, error);
	return placeholder->kind != PLACEHOLDER_ENV || note_secret(glossary, placeholder, error);
}

/* Outside a string, {} is also JSON's empty object. */
static bool check_json_is_clear(Template *template, GError **error)
{
	bool in_string = false;
	bool has_other = false;
	const char *rest = template->text;
	for (guint i = 0; i < template->placeholders->len; i++) {
		const Placeholder *placeholder = &g_array_index(template->placeholders, Placeholder, i);
		in_string ^= escape_crosses_json_quote(rest, (size_t)(placeholder->start - rest));
		rest = placeholder->start + placeholder->length;
		unsigned uses = placeholder->kind == PLACEHOLDER_PARAMETER ? placeholder->term->value->uses
									   : placeholder->kind;
		if (placeholder->kind == PLACEHOLDER_ELEMENT && !in_string)
			template->has_bare_element = true;
		else if (uses & USES_RECORDS)
			has_other = true;
	}
	return !template->has_bare_element || !has_other ||
	       error_set(error, ERROR_INPUT, BARE_ELEMENT_ADVICE);
}

static bool holds_unknown(const Glossary *glossary, const char *text, const char *name)
{
	g_autofree char *braces = g_strdup_printf("{%s}", name);
	for (const char *at = text; (at = strstr(at, braces)); at++)
		if (at == text || at[-1] != '$')
			return !glossary_find(glossary, name);
	return false;
}

/* Left as text, GNU parallel's would be the same for every task, as in `cp {} out/{#}`. */
static bool check_no_foreign(const Template *template, const Glossary *glossary, GError **error)
{
	const Scope *scope = glossary->scope;
	if (template->context != CONTEXT_ARGUMENT || scope->options->verb != VERB_EACH)
		return true;
	const struct {
		const char *name, *advice;
	} foreign[] = {
		{ "#", "read \"$PARTRUN_TASK\" in --shell" },
		{ "%", "use {thread}" },
		{ scope_is_crossed(scope) ? "1" : NULL, "use a dimension's name in braces" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
		if (foreign[i].name && holds_unknown(glossary, template->text, foreign[i].name))
			return error_set(
				error, ERROR_INPUT,
				"{%s} is GNU parallel's: %s (if it is no placeholder, add --no-placeholders)",
				foreign[i].name, foreign[i].advice);
	return true;
}

static bool parse(Template *template, const Glossary *glossary, GError **error)
{
	bool strict = rules_by_context[template->context].refuses_braces;
	const char *rest = template->text;
	Placeholder found;
	while (placeholder_find(glossary, template->text, rest, &found)) {
		if (strict && !check_no_braces(rest, (size_t)(found.start - rest), error))
			return false;
		if (!add_placeholder(template, glossary, &found, error))
			return false;
		rest = found.start + found.length;
	}
	if (template->context == CONTEXT_JSON)
		return check_json_is_clear(template, error);
	return strict ? check_no_braces(rest, strlen(rest), error)
		      : check_no_foreign(template, glossary, error);
}

Template *template_new(const Glossary *glossary, const char *text, Context context, GError **error)
{
	g_autoptr(Template) template = g_new0(Template, 1);
	template->text = g_strdup(text);
	template->placeholders = g_array_new(FALSE, FALSE, sizeof(Placeholder));
	template->context = context;
	if (context != CONTEXT_LITERAL && glossary->scope->options->placeholders &&
	    !parse(template, glossary, error))
		return NULL;
	return g_steal_pointer(&template);
}

bool template_is_needed(const Glossary *glossary, const char *text)
{
	return glossary->scope->options->placeholders &&
	       placeholder_find(glossary, text, text, &(Placeholder){ 0 });
}

unsigned template_uses(const Template *template)
{
	return template->uses;
}

bool template_is_list(const Template *template)
{
	return template->is_list;
}

bool template_is_lone(const Template *template)
{
	return template->placeholders->len == 1 &&
	       !template->text[g_array_index(template->placeholders, Placeholder, 0).length];
}

bool template_has_bare_element(const Template *template)
{
	return template->has_bare_element;
}

/* Notes in `stretches`, unless that is NULL, where each value went. It recurses only into earlier parameters.
 */
// NOLINTNEXTLINE(misc-no-recursion)
static bool substitute(const Template *template, const Values *values, GString *out, GArray *stretches,
		       GError **error)
{
	const char *rest = template->text;
	for (guint i = 0; i < template->placeholders->len; i++) {
		const Placeholder *placeholder = &g_array_index(template->placeholders, Placeholder, i);
		g_string_append_len(out, rest, placeholder->start - rest);
		size_t start = out->len;
		if (!(placeholder->kind == PLACEHOLDER_PARAMETER
			      ? substitute(placeholder->term->value, values, out, NULL, error)
			      : value_append(values, placeholder, out, error)))
			return false;
		if (stretches)
			g_array_append_vals(stretches, &(Stretch){ start, out->len }, 1);
		rest = placeholder->start + placeholder->length;
	}
	g_string_append(out, rest);
	return true;
}

static bool expand_file_name(const Template *template, const Values *values, GString *out, GError **error)
{
	g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
	if (!substitute(template, values, out, stretches, error) ||
	    !path_check_confined(out->str, stretches, error))
		return false;
	if (g_str_has_prefix(out->str, "//"))
		g_string_erase(out, 0, 1);
	return true;
}

/* A URL may begin with a setting, as in {env:API}/items/{}. Only what comes from the list is data there. */
static bool is_base_of_url(const Template *template, const Placeholder *placeholder)
{
	return template->context == CONTEXT_URL && placeholder->start == template->text &&
	       (placeholder->kind == PLACEHOLDER_ENV || placeholder->kind == PLACEHOLDER_PARAMETER);
}

/* For an empty value after `url`. Without its last segment, an item's URL is that of the whole collection. */
static bool check_segment_remains(const GString *url, const Placeholder *placeholder, GError **error)
{
	return !g_str_has_suffix(url->str, "/") || strpbrk(url->str, "?#") ||
	       !strchr("/?#", placeholder->start[placeholder->length]) ||
	       refuse(placeholder, "is empty, which would lead to another path than the URL's", error);
}

static bool expand_escaped(const Template *template, const Values *values, Escaper escape, GString *out,
			   GError **error)
{
	g_autoptr(GString) raw = g_string_new(NULL);
	g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
	if (!substitute(template, values, raw, stretches, error))
		return false;
	size_t done = 0;
	for (guint i = 0; i < stretches->len; i++) {
		Stretch stretch = g_array_index(stretches, Stretch, i);
		const Placeholder *placeholder = &g_array_index(template->placeholders, Placeholder, i);
		if (is_base_of_url(template, placeholder))
			continue;
		g_string_append_len(out, raw->str + done, (gssize)(stretch.start - done));
		g_autofree char *value = g_strndup(raw->str + stretch.start, stretch.end - stretch.start);
		if (!*value && template->context == CONTEXT_URL && !values->for_display &&
		    !check_segment_remains(out, placeholder, error))
			return false;
		if (!escape(out, value, raw->str + stretch.end, error))
			return false;
		done = stretch.end;
	}
	g_string_append(out, raw->str + done);
	return true;
}

bool template_expand(const Template *template, const Values *values, GString *out, GError **error)
{
	static const Escaper escapers[CONTEXT_TEXT + 1] = {
		[CONTEXT_URL] = escape_for_url,   [CONTEXT_HEADER] = escape_for_header,
		[CONTEXT_JSON] = escape_for_json, [CONTEXT_FORM] = escape_for_form,
		[CONTEXT_XML] = escape_for_xml,   [CONTEXT_CSV] = escape_for_csv,
	};
	Escaper escape = escapers[template->context];
	if (template->context == CONTEXT_FILE_NAME)
		return expand_file_name(template, values, out, error);
	if (escape && template->placeholders->len > 0 && !template_is_lone(template))
		return expand_escaped(template, values, escape, out, error);
	return substitute(template, values, out, NULL, error);
}

void template_free(Template *template)
{
	if (!template)
		return;
	g_array_unref(template->placeholders);
	g_free(template->text);
	g_free(template);
}
