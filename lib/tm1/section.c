#include "tm1/section.h"

#include "settings/files.h"
#include "settings/spelling.h"
#include "settings/value.h"
#include "tm1/name.h"
#include "tm1/python_ini.h"

#include <string.h>

#define HEADING "instance"

static const char *const key_names[SECTION_KEYS] = {
	[KEY_ADDRESS] = "address",
	[KEY_PORT] = "port",
	[KEY_SSL] = "ssl",
	[KEY_BASE_URL] = "base_url",
	[KEY_VERIFY] = "verify",
	[KEY_CERT] = "cert",
	[KEY_USER] = "user",
	[KEY_PASSWORD] = "password",
	[KEY_PASSWORD_FILE] = "password_file",
	[KEY_PASSWORD_ENV] = "password_env",
	[KEY_DECODE_B64] = "decode_b64",
	[KEY_NAMESPACE] = "namespace",
	[KEY_CAM_PASSPORT] = "cam_passport",
	[KEY_API_KEY] = "api_key",
	[KEY_ACCESS_TOKEN] = "access_token",
	[KEY_SESSION_CONTEXT] = "session_context",
};

/* Keys of TM1py and RushTI that change who logs in, or where, and so cannot be passed over. */
static const struct {
	const char *key;
	const char *feature;
} lacking[] = {
	{ "integrated_login", "integrated Windows log-in" },
	{ "gateway", "CAM single sign-on through a gateway" },
	{ "iam_url", "IBM Cloud IAM log-in" },
	{ "tenant", "IBM Cloud IAM log-in" },
	{ "cpd_url", "Cloud Pak for Data log-in" },
	{ "pa_url", "log-in through the Planning Analytics proxy" },
	{ "application_client_id", "service-to-service log-in" },
	{ "application_client_secret", "service-to-service log-in" },
	{ "auth_url", "service-to-service log-in" },
	{ "instance", "service-to-service log-in" },
	{ "database", "log-in to a database by its name (give base_url)" },
	{ "session_id", "log-in with another program's session" },
	{ "impersonate", "impersonation" },
	{ "use_keyring", "passwords from a keyring (give password_file or password_env)" },
	{ "proxies", "proxies for one instance (set https_proxy)" },
};

typedef struct {
	const char *instance;
	Section *section;
	bool inside;
} Search;

void section_free(Section *section)
{
	if (!section)
		return;
	for (SectionKey key = 0; key < SECTION_KEYS; key++) {
		g_free(section->values[key]);
		g_free(section->origins[key]);
	}
	g_free(section->origin);
	g_free(section->folder);
	g_free(section);
}

const char *section_key_name(SectionKey key)
{
	return key_names[key];
}

static bool parse_switch(const char *text, bool *on)
{
	Value value;
	if (!value_parse(option_find("safe-retry"), text, &value, NULL))
		return false;
	*on = value.number;
	return true;
}

/* Other programs keep keys of their own in a config.ini, and TM1py has many that only tune it. */
static bool read_other_key(const Section *section, const IniEntry *entry, GError **error)
{
	bool on = *entry->value;
	parse_switch(entry->value, &on);
	for (size_t i = 0; i < G_N_ELEMENTS(lacking); i++)
		if (g_str_equal(entry->key, lacking[i].key))
			return !on || error_set(error, ERROR_INPUT, "partrun has no %s", lacking[i].feature);
	if (section->is_python)
		return true;
	Suggestion suggestion = { .typed = entry->key };
	for (SectionKey key = 0; key < SECTION_KEYS; key++)
		suggestion_offer(&suggestion, key_names[key]);
	if (suggestion.nearest)
		return error_set(error, ERROR_INPUT, "unknown key (did you mean %s?)", suggestion.nearest);
	return error_set(error, ERROR_INPUT, "unknown key for an instance");
}

static bool read_value(Section *section, SectionKey key, const IniEntry *entry, GError **error)
{
	if (section->origins[key])
		return error_set(error, ERROR_INPUT, "already set at %s", section->origins[key]);
	if (entry->maybe_cut && key != KEY_PORT && key != KEY_SSL && key != KEY_DECODE_B64)
		return error_set(
			error, ERROR_INPUT,
			"a # or ; could start a comment or belong to the value; " INI_VERBATIM_ADVICE);
	if (strchr(entry->value, '\n'))
		return error_set(error, ERROR_INPUT, "the value goes on over more than one line%s",
				 section->is_python ? ", as the next one is indented" : "");
	section->origins[key] = g_strdup(entry->origin);
	section->values[key] =
		section->is_python ? python_ini_interpolate(entry->value, error) : g_strdup(entry->value);
	return section->values[key] != NULL;
}

static bool read_key(Section *section, const IniEntry *entry, GError **error)
{
	g_autofree char *name = g_strdelimit(g_strdup(entry->key), "-", '_');
	IniEntry plain = *entry;
	plain.key = name;
	SectionKey key = 0;
	while (key < SECTION_KEYS && !g_str_equal(name, key_names[key]))
		key++;
	if (key < SECTION_KEYS ? read_value(section, key, entry, error)
			       : read_other_key(section, &plain, error))
		return true;
	/* Anything else may be a part of a password, on a line that lacks its equals sign. */
	if (!name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")])
		g_prefix_error(error, "%s: ", entry->key);
	return false;
}

static bool is_heading_of(const char *heading, const char *instance)
{
	return g_str_has_prefix(heading, HEADING) && g_ascii_isspace(heading[strlen(HEADING)]) &&
	       tm1_name_equal(heading + strlen(HEADING) + 1, instance);
}

static bool read_entry(const IniEntry *entry, void *context, GError **error)
{
	Search *search = context;
	Section *section = search->section;
	if (entry->key)
		return !search->inside || read_key(section, entry, error);
	search->inside = section->is_python || is_heading_of(entry->section, search->instance);
	if (search->inside && section->origin)
		return error_set(error, ERROR_INPUT, "[%s] was opened at %s already", entry->section,
				 section->origin);
	if (search->inside)
		section->origin = g_strdup(entry->origin);
	return true;
}

/* Sets *found if the file has the instance. */
static bool search_file(const char *path, bool is_python, const char *instance, Section **found,
			GError **error)
{
	g_autoptr(Section) section = g_new0(Section, 1);
	g_autofree char *absolute = g_canonicalize_filename(path, NULL);
	section->folder = g_path_get_dirname(absolute);
	section->is_python = is_python;
	Search search = { .instance = instance, .section = section };
	if (is_python ? !python_ini_read(path, instance, read_entry, &search, error)
		      : !ini_read(path, read_entry, &search, error))
		return false;
	if (section->origin)
		*found = g_steal_pointer(&section);
	return true;
}

Section *section_find(const Options *options, const char *instance, GError **error)
{
	Section *found = NULL;
	if (options->tm1_config && !search_file(options->tm1_config, true, instance, &found, error))
		return NULL;
	for (guint i = options->settings_paths->len; !found && i > 0; i--)
		if (!search_file(options->settings_paths->pdata[i - 1], false, instance, &found, error))
			return NULL;
	if (!found && options->tm1_config)
		error_set(error, ERROR_INPUT,
			  "unknown TM1 instance %s: %s has no [%s], and the settings no [instance %s]",
			  instance, options->tm1_config, instance, instance);
	else if (!found)
		error_set(error, ERROR_INPUT,
			  "unknown TM1 instance %s: add [instance %s] to the settings, or give --tm1-config "
			  "FILE",
			  instance, instance);
	return found;
}

const char *section_text(const Section *section, SectionKey key)
{
	const char *value = section->values[key];
	return value && *value ? value : NULL;
}

char *section_path(const Section *section, SectionKey key)
{
	const char *text = section_text(section, key);
	return text ? files_path_from(section->folder, text) : NULL;
}

bool section_switch(const Section *section, SectionKey key, bool *on, GError **error)
{
	const char *text = section_text(section, key);
	if (!text)
		return true;
	if (!parse_switch(text, on))
		return section_refuse(section, key, "it is neither True nor False", error);
	if (section->is_python && *on && g_ascii_strcasecmp(text, "true") != 0)
		return section_refuse(section, key,
				      "TM1py takes all but True for False; write one of the two", error);
	return true;
}

bool section_refuse(const Section *section, SectionKey key, const char *cause, GError **error)
{
	return error_set(error, ERROR_INPUT, "%s: %s: %s", section->origins[key], key_names[key], cause);
}
