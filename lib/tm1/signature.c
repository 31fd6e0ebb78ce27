#include "tm1/signature.h"

#include "tm1/name.h"

#include <math.h>
#include <string.h>

char *call_title(const Tm1Call *call)
{
	return call->process ? g_strconcat("process ", call->process, NULL)
			     : g_strconcat("chore ", call->chore, NULL);
}

static char *call_path(const Tm1Call *call, const char *for_process, const char *for_chore)
{
	GString *path = g_string_new(NULL);
	tm1_name_append_path(path, call->process ? "Processes" : "Chores",
			     call->process ? call->process : call->chore);
	return g_string_free(g_string_append(path, call->process ? for_process : for_chore), FALSE);
}

char *call_signature_path(const Tm1Call *call)
{
	return call_path(call, "?$select=Name,Parameters", "?$select=Name");
}

char *call_execute_path(const Tm1Call *call)
{
	return call_path(call, "/tm1.ExecuteWithReturn?$expand=*", "/tm1.Execute");
}

json_t *signature_read(const Reply *reply, const char *instance, const char *title, GError **error)
{
	g_autoptr(json_t) json = reply_is_good(reply) ? reply_json(reply) : NULL;
	json_t *parameters = json_object_get(json, "Parameters");
	if (json_text_at(json, "Name"))
		return json_is_array(parameters) ? json_incref(parameters) : json_array();
	g_autofree char *cause = reply_explain(reply, instance);
	if (reply->status == HTTP_NOT_FOUND)
		error_set(error, ERROR_INPUT, "the TM1 instance %s has no %s, or its user may not see it",
			  instance, title);
	else
		error_set(error, ERROR_FAILED, "%s", cause);
	return NULL;
}

static const char *name_at(const json_t *signature, size_t index)
{
	const char *name = json_text_at(json_array_get(signature, index), "Name");
	return name ? name : "";
}

/* The signature's size if there is none of that name. */
static size_t find(const json_t *signature, const char *name)
{
	size_t size = json_array_size(signature);
	for (size_t i = 0; i < size; i++)
		if (g_str_equal(name, name_at(signature, i)))
			return i;
	size_t index = 0;
	while (index < size && !tm1_name_equal(name, name_at(signature, index)))
		index++;
	return index;
}

bool signature_has(const json_t *signature, const char *name)
{
	return find(signature, name) < json_array_size(signature);
}

static bool refuse_name(const json_t *signature, const char *name, GError **error)
{
	g_autoptr(GString) known = g_string_new(NULL);
	for (size_t i = 0; i < json_array_size(signature); i++)
		g_string_append(g_string_append(known, i ? ", " : ""), name_at(signature, i));
	return error_set(error, ERROR_INPUT, "it has no parameter %s (it has %s)", name,
			 known->len ? known->str : "none");
}

/* Sets each declared parameter's place in `values`. */
static bool gather(const json_t *signature, const Tm1Call *call, const char **values, GError **error)
{
	size_t size = json_array_size(signature);
	for (guint i = 0; call->parameters && i < call->parameters->len; i += 2) {
		const char *name = call->parameters->pdata[i];
		size_t index = find(signature, name);
		if (index == size)
			return refuse_name(signature, name, error);
		if (values[index])
			return error_set(error, ERROR_INPUT, "its parameter %s is given twice",
					 name_at(signature, index));
		values[index] = call->parameters->pdata[i + 1];
	}
	for (guint i = 0; call->offers && i < call->offers->len; i += 2) {
		size_t index = find(signature, call->offers->pdata[i]);
		if (index < size && !values[index])
			values[index] = call->offers->pdata[i + 1];
	}
	return true;
}

static bool append_number(GString *body, const char *text)
{
	char *end;
	double number = g_ascii_strtod(text, &end);
	if (end == text || end[strspn(end, " ")] || text[strspn(text, " 0123456789+-.eE")] ||
	    !isfinite(number))
		return false;
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	g_string_append(body, g_ascii_dtostr(digits, sizeof digits, number));
	return true;
}

static bool append_parameter(GString *body, const json_t *signature, size_t index, const char *value,
			     GError **error)
{
	const char *name = name_at(signature, index);
	bool is_numeric = g_strcmp0(json_text_at(json_array_get(signature, index), "Type"), "Numeric") == 0;
	g_string_append(body, body->str[body->len - 1] == '[' ? "{\"Name\":" : ",{\"Name\":");
	json_append_string(body, name);
	g_string_append(body, ",\"Value\":");
	if (is_numeric ? !append_number(body, value) : !json_append_string(body, value))
		return error_set(error, ERROR_INPUT, "its parameter %s takes %s", name,
				 is_numeric ? "a number, such as 2026 or -1.5" : "text in UTF-8");
	g_string_append_c(body, '}');
	return true;
}

char *signature_fill(const json_t *signature, const Tm1Call *call, bool with_values, GError **error)
{
	size_t size = json_array_size(signature);
	g_autofree const char **values = g_new0(const char *, size + 1);
	g_autoptr(GString) body = g_string_new("{\"Parameters\":[");
	bool fits = gather(signature, call, values, error);
	for (size_t i = 0; fits && with_values && i < size; i++)
		fits = !values[i] || append_parameter(body, signature, i, values[i], error);
	if (fits)
		return call->process ? g_strconcat(body->str, "]}", NULL) : g_strdup("");
	g_autofree char *title = call_title(call);
	g_prefix_error(error, "%s: ", title);
	return NULL;
}
