#include "work/path.h"

#include "base/show.h"

#include <stdlib.h>
#include <string.h>

/* The last component, without any slashes after it. */
static Stretch find_base(const char *path)
{
	size_t end = strlen(path);
	while (end > 1 && path[end - 1] == '/')
		end--;
	size_t start = end;
	while (start > 0 && path[start - 1] != '/')
		start--;
	return (Stretch){ start == end ? 0 : start, end };
}

static size_t find_stem_end(const char *path, Stretch base)
{
	size_t name = base.start + strspn(path + base.start, ".");
	const char *dot = memrchr(path + name, '.', base.end - name);
	return dot ? (size_t)(dot - path) : base.end;
}

void path_append_stem(GString *out, const char *path)
{
	g_string_append_len(out, path, (gssize)find_stem_end(path, find_base(path)));
}

void path_append_base(GString *out, const char *path)
{
	Stretch base = find_base(path);
	g_string_append_len(out, path + base.start, (gssize)(base.end - base.start));
}

void path_append_base_stem(GString *out, const char *path)
{
	Stretch base = find_base(path);
	g_string_append_len(out, path + base.start, (gssize)(find_stem_end(path, base) - base.start));
}

void path_append_folder(GString *out, const char *path)
{
	size_t end = find_base(path).start;
	while (end > 1 && path[end - 1] == '/')
		end--;
	if (end > 0)
		g_string_append_len(out, path, (gssize)end);
	else
		g_string_append_c(out, path[0] == '/' ? '/' : '.');
}

/* Any `..` that does not end before the value counts: even an empty value can join two dots. */
static bool climbs(const char *path, Stretch value)
{
	for (const char *dots = strstr(path, ".."); dots; dots = strstr(dots + 1, "..")) {
		size_t start = (size_t)(dots - path);
		bool is_component = (start == 0 || dots[-1] == '/') && (dots[2] == '/' || dots[2] == '\0');
		if (is_component && value.start <= start + 2)
			return true;
	}
	return false;
}

static bool is_below(const char *path, const char *folder)
{
	return folder && g_str_has_prefix(path, folder) &&
	       (path[strlen(folder)] == '/' || g_str_equal(folder, "/"));
}

/* The first is the folder as the shell spells it, which may pass through a link. */
static bool is_below_current_folder(const char *path)
{
	g_autofree char *logical = g_get_current_dir();
	g_autofree char *physical = realpath(".", NULL);
	return is_below(path, logical) || is_below(path, physical);
}

static const char *objection_to_value(const char *path, Stretch value)
{
	if (climbs(path, value))
		return "leads out of the template's folder";
	if (path[value.start] != '/')
		return NULL;
	if (value.start == 0 && !is_below_current_folder(path))
		return "is outside the current folder: to write wherever absolute paths lead, begin the "
		       "template "
		       "with /";
	if (value.start > 1 && value.end > value.start && path[value.start - 1] == '/')
		return "has an absolute path inside the template's folder: use {/} for its base name";
	return NULL;
}

static bool names_file(const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;
	return *name && !g_str_equal(name, ".") && !g_str_equal(name, "..");
}

static bool has_overlong_name(const char *path)
{
	while (*path && strcspn(path, "/") <= NAME_MAX)
		path += MAX(strcspn(path, "/"), 1);
	return *path != '\0';
}

bool path_check_confined(const char *path, const GArray *values, GError **error)
{
	const char *objection = NULL;
	for (guint i = 0; i < values->len && !objection; i++)
		objection = objection_to_value(path, g_array_index(values, Stretch, i));
	if (!objection && !names_file(path))
		objection = "names no file";
	if (!objection && has_overlong_name(path))
		objection = "has a name of over 255 bytes, which no file can have";
	if (!objection)
		return true;
	g_autofree char *shown = show_excerpt(path);
	return error_set(error, ERROR_INPUT, "\"%s\" %s", shown, objection);
}
