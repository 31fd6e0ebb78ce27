#include "settings/files.h"

#include "base/name.h"
#include "settings/ini.h"
#include "settings/spelling.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_FILE "/etc/partrun.ini"

typedef struct {
	Assignments *assignments;
	Verb verb;
	const char *path;
	int rank;         /* among the files, from 0 */
	char *run;        /* the case-folded name of the open [run NAME], or NULL */
	bool in_instance; /* the open section is an [instance NAME], which lib/tm1 reads */
	GHashTable *seen; /* the origin of each section's each key */
} SettingsFile;

static const char *variable(const char *name)
{
	const char *value = g_getenv(name);
	return value && *value ? value : NULL;
}

/* Unlike g_get_home_dir, this prints no warning for a user who has no entry. */
static const char *home_folder(void)
{
	const char *home = variable("HOME");
	if (home)
		return home;
	const struct passwd *user = getpwuid(geteuid());
	return user ? user->pw_dir : "/";
}

static char *user_path(const char *xdg_variable, const char *in_home, const char *leaf)
{
	const char *folder = variable(xdg_variable);
	if (folder && g_path_is_absolute(folder))
		return g_build_filename(folder, leaf, NULL);
	return g_build_filename(home_folder(), in_home, leaf, NULL);
}

char *files_path_from(const char *folder, const char *path)
{
	if (g_str_equal(path, "~") || g_str_has_prefix(path, "~/"))
		return g_build_filename(home_folder(), path + 1, NULL);
	return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

static bool open_section(SettingsFile *file, const char *section, GError **error)
{
	g_clear_pointer(&file->run, g_free);
	file->in_instance =
		g_str_has_prefix(section, "instance") && g_ascii_isspace(section[strlen("instance")]);
	if (file->in_instance || g_str_equal(section, "defaults"))
		return true;
	if (!g_str_has_prefix(section, "run") || !g_ascii_isspace(section[3]))
		return error_set(
			error, ERROR_INPUT,
			"unknown section [%s]: the sections are [defaults], [run NAME] and [instance NAME]",
			section);
	const char *name = section + 3 + strspn(section + 3, " \t");
	if (name[0] == '"' || name[0] == '\'')
		return error_set(error, ERROR_INPUT, "[%s]: write the name without quotes", section);
	Value unused;
	if (!value_parse(option_find("name"), name, &unused, error))
		return false;
	file->run = name_fold(name);
	return true;
}

static bool refuse_unknown_key(const char *key, GError **error)
{
	const Option *nearest = option_nearest(key + strspn(key, "-"), VERB_SETTINGS, SETTING);
	if (!nearest)
		return error_set(error, ERROR_INPUT, "unknown key (partrun settings lists them all)");
	g_autofree char *suggested = option_key(nearest);
	return error_set(error, ERROR_INPUT, "unknown key (did you mean %s?)", suggested);
}

static bool check_placement(SettingsFile *file, const Option *option, const IniEntry *entry, GError **error)
{
	if (!entry->section)
		return error_set(error, ERROR_INPUT, "it is in no section; put [defaults] above it");
	if (!(option->flags & SETTING))
		return error_set(error, ERROR_INPUT, "not a setting; give --%s on the command line",
				 option->name);
	if (!(option->flags & (file->run ? IN_RUN : IN_DEFAULTS)))
		return error_set(error, ERROR_INPUT, "it can be set only in %s",
				 file->run ? "[defaults]" : "[run NAME]");
	g_autofree char *slot = g_strconcat(option->name, " ", file->run, NULL);
	const char *earlier = g_hash_table_lookup(file->seen, slot);
	if (earlier && !option_repeats(option))
		return error_set(error, ERROR_INPUT, "already set for [%s] at %s", entry->section, earlier);
	g_hash_table_insert(file->seen, g_steal_pointer(&slot), g_strdup(entry->origin));
	return true;
}

static bool read_key(SettingsFile *file, const IniEntry *entry, GError **error)
{
	const Option *option = option_find(entry->key);
	if (!option)
		return refuse_unknown_key(entry->key, error);
	Value value;
	if (!check_placement(file, option, entry, error) || !value_parse(option, entry->value, &value, error))
		return false;
	bool is_text = value_is_text(option) && value.text;
	if (is_text && entry->maybe_cut)
		return error_set(error, ERROR_INPUT,
				 "a # or ; after \"%s\" could start a comment or belong to the "
				 "value; " INI_VERBATIM_ADVICE,
				 entry->value);
	if (!option_is_for(option, file->verb))
		return true;
	/* Else a path would move with the working folder: the state too, and names would lock nothing. */
	g_autofree char *folder = g_path_get_dirname(file->path);
	static const char *const paths[] = { "state", "tm1-config", "cacert", "cert", "key", NULL };
	g_autofree char *path =
		is_text && g_strv_contains(paths, option->name) ? files_path_from(folder, value.text) : NULL;
	Layer first = file->run ? LAYER_RUN_SECTION : LAYER_DEFAULTS_SECTION;
	Place place = { .layer = first + file->rank, .origin = entry->origin, .run = file->run };
	return assignments_add(file->assignments, option, path ? path : entry->value, place, error);
}

static bool read_entry(const IniEntry *entry, void *file, GError **error)
{
	if (!entry->key)
		return open_section(file, entry->section, error);
	if (((const SettingsFile *)file)->in_instance || read_key(file, entry, error))
		return true;
	g_prefix_error(error, "%s: ", entry->key);
	return false;
}

static bool read_file(SettingsFile file, GError **error)
{
	file.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	bool ok = ini_read(file.path, read_entry, &file, error);
	g_hash_table_unref(file.seen);
	g_free(file.run);
	return ok;
}

bool files_read(Options *options, GError **error)
{
	Assignments *assignments = options->assignments;
	const Assignment *option = assignments_get(assignments, "settings");
	const char *named = option ? option->text : variable("PARTRUN_SETTINGS");
	g_autofree char *own = user_path("XDG_CONFIG_HOME", ".config", "partrun/partrun.ini");
	const char *paths[SETTINGS_FILES] = {
		access(SYSTEM_FILE, F_OK) == 0 ? SYSTEM_FILE : NULL,
		access(own, F_OK) == 0 ? own : NULL,
		named,
	};
	for (int rank = 0; rank < SETTINGS_FILES; rank++) {
		SettingsFile file = {
			.assignments = assignments, .verb = options->verb, .path = paths[rank], .rank = rank
		};
		if (file.path && !read_file(file, error))
			return false;
		if (file.path)
			g_ptr_array_add(options->settings_paths, g_canonicalize_filename(file.path, NULL));
	}
	return true;
}

void files_settle_state(Assignments *assignments)
{
	const Assignment *said = assignments_get(assignments, "state");
	const char *path = said->value.text;
	Place place = said->place;
	if (place.layer < LAYER_ENVIRONMENT && variable("PARTRUN_STATE")) {
		path = variable("PARTRUN_STATE");
		place = (Place){ .layer = LAYER_ENVIRONMENT, .origin = "$PARTRUN_STATE" };
	}
	g_autofree char *usual = path ? NULL : user_path("XDG_STATE_HOME", ".local/state", "partrun");
	g_autofree char *here = g_get_current_dir();
	g_autofree char *absolute = files_path_from(here, path ? path : usual);
	assignments_impose(assignments, said->option, absolute, place);
}
