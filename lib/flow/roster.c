#include "flow/roster.h"

Roster *roster_new(void)
{
	Roster *roster = g_new(Roster, 1);
	*roster = (Roster){ g_array_new(false, false, sizeof(Entry)), dag_new(), g_string_chunk_new(4096) };
	return roster;
}

void roster_free(Roster *roster)
{
	if (!roster)
		return;
	g_array_unref(roster->entries);
	dag_free(roster->dag);
	g_string_chunk_free(roster->records);
	g_free(roster);
}

void roster_add(Roster *roster, const Entry *entry)
{
	Entry copy = *entry;
	copy.records = g_string_chunk_insert_len(roster->records, entry->records, (gssize)entry->size);
	g_array_append_val(roster->entries, copy);
	dag_add_record(roster->dag, copy.records);
}

static bool visit(const Entry *entry, void *roster, GError **error G_GNUC_UNUSED)
{
	roster_add(roster, entry);
	return true;
}

Roster *roster_of_manifest(Manifest *manifest, GError **error)
{
	g_autoptr(Roster) roster = roster_new();
	manifest_visit(manifest, visit, roster, NULL);
	return dag_close(roster->dag, NULL, error) ? g_steal_pointer(&roster) : NULL;
}

const Entry *roster_entry(const Roster *roster, guint task)
{
	return &g_array_index(roster->entries, Entry, task);
}

double *roster_priorities(const Roster *roster, GHashTable *durations)
{
	g_autofree double *weights = g_new0(double, roster->entries->len);
	double sum = 0;
	guint known = 0;
	for (guint task = 0; durations && task < roster->entries->len; task++) {
		void *ms;
		if (!g_hash_table_lookup_extended(durations, roster_entry(roster, task)->records, NULL, &ms))
			continue;
		weights[task] = (double)GPOINTER_TO_SIZE(ms) + 1;
		sum += weights[task];
		known++;
	}
	for (guint task = 0; task < roster->entries->len; task++)
		if (weights[task] == 0)
			weights[task] = known ? sum / known : 1;
	return dag_heaviest_paths(roster->dag, weights);
}
