#include "work/value.h"

#include "base/show.h"
#include "base/strlist.h"
#include "work/path.h"

#include <string.h>

static bool append_joined(const Values *values, GString *out, GError **error)
{
	const char *separator = values->glossary->scope->options->join;
	const char *record = values->binding->records;
	for (size_t left = values->binding->count; left > 0; left--) {
		size_t start = out->len;
		g_string_append(out, record);
		size_t end = out->len;
		if (left > 1)
			g_string_append(out, separator);
		/* Searching the result also finds a separator that the element's end only begins. */
		const char *split = strstr(out->str + start, separator);
		if (split && split < out->str + end) {
			g_autofree char *element = show_excerpt(record);
			g_autofree char *shown = show_excerpt(separator);
			return error_set(error, ERROR_INPUT,
					 "the element \"%s\" would be split at the separator \"%s\": choose "
					 "another for "
					 "--join",
					 element, shown);
		}
		record = strlist_skip(record, values->glossary->record_length);
	}
	return true;
}

static bool append_secret(const Placeholder *placeholder, GString *out, GError **error)
{
	g_autofree char *name = placeholder_env_name(placeholder);
	const char *secret = g_getenv(name);
	if (!secret)
		return error_set(error, ERROR_INPUT,
				 "{env:%s}: %s is not set in the environment, or was not exported", name,
				 name);
	g_string_append(out, secret);
	return true;
}

bool value_append(const Values *values, const Placeholder *placeholder, GString *out, GError **error)
{
	const Scope *scope = values->glossary->scope;
	const Binding *binding = values->binding;
	switch (placeholder->kind) {
	case PLACEHOLDER_ELEMENT:
		g_string_append(out, binding->records);
		break;
	case PLACEHOLDER_STEM:
		path_append_stem(out, binding->records);
		break;
	case PLACEHOLDER_BASE:
		path_append_base(out, binding->records);
		break;
	case PLACEHOLDER_FOLDER:
		path_append_folder(out, binding->records);
		break;
	case PLACEHOLDER_BASE_STEM:
		path_append_base_stem(out, binding->records);
		break;
	case PLACEHOLDER_FIELD:
		g_string_append(out, strlist_skip(binding->records, placeholder->term->position));
		break;
	case PLACEHOLDER_ELEMENTS:
		return append_joined(values, out, error);
	case PLACEHOLDER_SHARE:
		g_string_append(out, binding->share_file ? binding->share_file : "{share}");
		break;
	case PLACEHOLDER_SHARE_INDEX:
		show_number(out, scope_share_index(scope, binding->thread));
		break;
	case PLACEHOLDER_THREAD:
		show_number(out, binding->thread);
		break;
	case PLACEHOLDER_SHARE_COUNT:
		show_number(out, options_working_threads(scope->options));
		break;
	case PLACEHOLDER_THREADS:
		show_number(out, scope->options->children + 1);
		break;
	case PLACEHOLDER_DIMENSION:
		g_string_append(out, values->glossary->dimension);
		break;
	case PLACEHOLDER_TODAY:
		g_string_append(out, scope->today);
		break;
	case PLACEHOLDER_YESTERDAY:
		g_string_append(out, values->glossary->yesterday);
		break;
	case PLACEHOLDER_ENV:
		if (!values->for_display)
			return append_secret(placeholder, out, error);
		g_string_append_len(out, placeholder->start, placeholder->length);
		break;
	case PLACEHOLDER_PARAMETER:
		g_assert_not_reached();
	}
	return true;
}
