/* Any text as a template in any context, as a script and as JSON parameters. The input's lines are the
 * element, the value of the parameter `p`, and then that text. */
#include "support.h"

#include "work/members.h"
#include "work/parameters.h"
#include "work/script.h"

static void check_template(const Glossary *glossary, const char *text, Context context, const char *element)
{
	GError *error = NULL;
	g_autoptr(Template) template = template_new(glossary, text, context, &error);
	if (!check_outcome(template, &error) || template_is_list(template))
		return;
	g_autoptr(GString) record = g_string_new(element);
	g_string_append(g_string_append_c(record, '\0'), element);
	Binding binding = { .thread = 1, .records = record->str, .count = 1, .share_file = "/share" };
	g_autoptr(GString) out = g_string_new(NULL);
	if (!check_outcome(template_expand(template, &(Values){ glossary, &binding, true }, out, &error),
			   &error))
		return;
	g_assert_cmpuint(strlen(out->str), ==, out->len);
	if (!strchr(text, '{') && context != CONTEXT_FILE_NAME)
		g_assert_cmpstr(out->str, ==, text);
	if (context == CONTEXT_FILE_NAME && g_str_has_prefix(text, "out/{") && !strchr(text, '.')) {
		g_autofree char *path = g_canonicalize_filename(out->str, "/work");
		g_assert_true(g_str_has_prefix(path, "/work/out/"));
	}
}

static void check_script(const Glossary *glossary, const char *text)
{
	GError *error = NULL;
	check_outcome(script_check(glossary, "--shell", text, ~0U, &error), &error);
	script_choose_zero(text, 1);
}

static void check_members(const char *text)
{
	GError *error = NULL;
	g_autoptr(GPtrArray) members = members_parse(text, &error);
	check_outcome(members, &error);
	for (guint i = 0; members && i < members->len; i++) {
		const Member *member = members->pdata[i];
		g_autofree char *alone = g_strconcat("{\"a\":", member->json, "}", NULL);
		g_autoptr(GPtrArray) again = members_parse(alone, NULL);
		g_assert_true(again && again->len == 1);
		g_assert_cmpstr(((const Member *)again->pdata[0])->text, ==, member->text);
	}
}

void fuzz(Bytes input)
{
	static const char *const fields[] = { "Zone", NULL };
	g_autoptr(Options) options = options_plain(take_choice(&input, 2) ? VERB_RUN : VERB_EACH, "/state");
	g_array_append_vals(options->dimensions,
			    &(DimensionSpec){ .name = "Region", .where = g_ptr_array_new() }, 1);
	options->children = 2;
	options->join = take_choice(&input, 2) ? "," : NULL;
	g_autofree char *element = take_line(&input);
	g_autofree char *value = take_line(&input);
	g_autofree char *parameter = g_strconcat("p=", value, NULL);
	g_ptr_array_add(options->params, parameter);
	g_autofree char *text = text_of(input);

	Scope scope = { .options = options, .fields = fields, .today = "2024-03-01" };
	g_autoptr(Glossary) glossary = glossary_new(&scope, NULL);
	GError *error = NULL;
	g_autoptr(Parameters) parameters = parameters_new(glossary, &error);
	if (!check_outcome(parameters, &error))
		return;
	for (Context context = CONTEXT_LITERAL; context <= CONTEXT_TEXT; context++)
		check_template(glossary, text, context, element);
	check_script(glossary, text);
	check_members(text);
}
