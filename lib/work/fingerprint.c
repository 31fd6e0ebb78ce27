/* The part of work.h that tells one WORK from another. */
#include "base/name.h"
#include "settings/secrets.h"
#include "work/body.h"
#include "work/placeholder.h"
#include "work/work.h"

#include <string.h>

typedef struct {
	GChecksum *checksum;
	const Options *options;
	bool is_dated;
} Digest;

/* With the value of each {env:NAME} in its place, unless that is named as a credential. */
static char *with_settings(const char *text)
{
	GString *out = g_string_new(NULL);
	for (Placeholder found; placeholder_find_env(text, &found); text = found.start + found.length) {
		g_autofree char *name = placeholder_env_name(&found);
		const char *value = secret_is_variable(name) ? NULL : g_getenv(name);
		g_string_append_len(out, text, found.start - text + (value ? 0 : found.length));
		g_string_append(out, value ? value : "");
	}
	return g_string_free(g_string_append(out, text), false);
}

/* The label and the NULs keep one sequence of texts from reading as another. A renewed credential changes
 * nothing. */
static void add(Digest *digest, const char *label, const char *written)
{
	if (!written)
		return;
	const Option *option = option_find(label);
	bool has_settings =
		digest->options->placeholders && placeholder_find_env(written, &(Placeholder){ 0 });
	g_autofree char *settled = has_settings ? with_settings(written) : NULL;
	const char *whole = settled ? settled : written;
	g_autofree char *masked = option ? secret_identify_option(digest->options, option, whole) : NULL;
	const char *text = masked ? masked : whole;
	g_checksum_update(digest->checksum, (const guchar *)label, (gssize)strlen(label) + 1);
	g_checksum_update(digest->checksum, (const guchar *)text, (gssize)strlen(text) + 1);
	digest->is_dated |= placeholder_mentions_date(text);
}

static void add_in_any_order(Digest *digest, const char *label, const GPtrArray *texts)
{
	g_autoptr(GSList) sorted = NULL;
	for (guint i = 0; i < texts->len; i++)
		sorted = g_slist_prepend(sorted, texts->pdata[i]);
	sorted = g_slist_sort(sorted, (GCompareFunc)g_strcmp0);
	for (const GSList *item = sorted; item; item = item->next)
		add(digest, label, item->data);
}

static void add_request(Digest *digest, const Options *options)
{
	if (!options->url)
		return;
	add(digest, "url", options->url);
	add(digest, "method", options->method);
	add_in_any_order(digest, "header", options->headers);
	add(digest, "body", options->body_file ? NULL : options->body);
	add(digest, "body file", options->body_digest);
	/* The file's digest tells nothing of what its placeholders stand for. */
	g_autofree char *text = options->body_file ? body_file_text(options) : NULL;
	add(digest, "body text", text);
	add(digest, "jsonl", options->jsonl ? "yes" : NULL);
}

/* A tuple is matched by the places of its values. */
static void add_dimensions(Digest *digest, const Options *options)
{
	for (guint i = 0; options->dimensions->len > 1 && i < options->dimensions->len; i++) {
		g_autofree char *name = name_fold(g_array_index(options->dimensions, DimensionSpec, i).name);
		add(digest, "dimension's name", name);
	}
}

char *work_fingerprint(const Scope *scope, const char *folder)
{
	const Options *options = scope->options;
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	Digest digest = { checksum, options, false };
	for (char *const *word = options->command; word && *word; word++)
		add(&digest, "word", *word);
	add(&digest, "shell", options->shell);
	add(&digest, "call", options->call);
	add(&digest, "process", options->process);
	add(&digest, "instance", options->process ? options->instance : NULL);
	add_request(&digest, options);
	add_dimensions(&digest, options);
	add(&digest, "join", options->join);
	add(&digest, "placeholders", options->placeholders ? "yes" : "no");
	add_in_any_order(&digest, "param", options->params);
	add(&digest, "params", options->params_json);
	add(&digest, "output-file", options->output_file);
	bool is_remote = (options->url || options->process) && !options->output_file;
	add(&digest, "folder", is_remote ? NULL : folder);
	add(&digest, "date", digest.is_dated && options->placeholders ? scope->today : NULL);
	return g_strdup(g_checksum_get_string(checksum));
}
