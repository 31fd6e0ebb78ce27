#include "dimension/hierarchy.h"

#include "dimension/span.h"

#include "dimension/records.h"
#include "dimension/refusal.h"

#include <string.h>

enum {
	MAX_CYCLE_SHOWN = 10,
};

typedef enum {
	UNSEEN,
	ON_PATH,
	WALKED,
} Mark;

typedef struct Node Node;
typedef struct Link Link;

struct Link {
	Node *child;
	Link *next;
	size_t line;
};

struct Node {
	Link *links;
	Link *unwalked;
	Mark mark;
	bool consolidated;
	char name[];
};

struct Hierarchy {
	const ElementList *list;
	bool tm1_names;
	GPtrArray *nodes;
	GHashTable *by_name;
	GHashTable *by_folded_name; /* made when a name is first missed */
};

static void free_node(void *pointer)
{
	Node *node = pointer;
	for (Link *next; node->links; node->links = next) {
		next = node->links->next;
		g_free(node->links);
	}
	g_free(node);
}

static void index_folded(void *node, void *by_folded_name)
{
	g_hash_table_insert(by_folded_name, tm1_name_fold(((Node *)node)->name), node);
}

static Node *find_loosely(Hierarchy *hierarchy, const char *name)
{
	Node *node = g_hash_table_lookup(hierarchy->by_name, name);
	if (node)
		return node;
	if (!hierarchy->by_folded_name) {
		hierarchy->by_folded_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
		g_ptr_array_foreach(hierarchy->nodes, index_folded, hierarchy->by_folded_name);
	}
	g_autofree char *folded = tm1_name_fold(name);
	return g_hash_table_lookup(hierarchy->by_folded_name, folded);
}

static Node *obtain(Hierarchy *hierarchy, const char *name)
{
	Node *node = hierarchy->tm1_names ? find_loosely(hierarchy, name)
					  : g_hash_table_lookup(hierarchy->by_name, name);
	if (node)
		return node;
	node = g_malloc0(sizeof *node + strlen(name) + 1);
	g_stpcpy(node->name, name);
	g_ptr_array_add(hierarchy->nodes, node);
	g_hash_table_insert(hierarchy->by_name, node->name, node);
	if (hierarchy->by_folded_name)
		index_folded(node, hierarchy->by_folded_name);
	return node;
}

Hierarchy *hierarchy_new(const ElementList *list, bool tm1_names)
{
	Hierarchy *hierarchy = g_new0(Hierarchy, 1);
	hierarchy->list = list;
	hierarchy->tm1_names = tm1_names;
	hierarchy->nodes = g_ptr_array_new_with_free_func(free_node);
	hierarchy->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t row = 0; row < records_count(list); row++)
		obtain(hierarchy, records_cell(list, row, 0));
	return hierarchy;
}

void hierarchy_free(Hierarchy *hierarchy)
{
	if (!hierarchy)
		return;
	g_hash_table_unref(hierarchy->by_name);
	g_clear_pointer(&hierarchy->by_folded_name, g_hash_table_unref);
	g_ptr_array_unref(hierarchy->nodes);
	g_free(hierarchy);
}

bool hierarchy_has(Hierarchy *hierarchy, const char *name)
{
	return find_loosely(hierarchy, name) != NULL;
}

bool hierarchy_link(Hierarchy *hierarchy, const char *child, const char *parent, size_t line, GError **error)
{
	Node *below = obtain(hierarchy, child);
	const Node *alike = hierarchy->tm1_names ? NULL : find_loosely(hierarchy, parent);
	if (alike && alike != below && strcmp(alike->name, parent) != 0)
		return refuse(error, hierarchy->list->origin, line,
			      "the parent \"%.80s\" differs from \"%.80s\" only in case or spaces; spell "
			      "them alike, "
			      "or give it a row of its own",
			      parent, alike->name);
	Node *above = obtain(hierarchy, parent);
	Link *link = g_new(Link, 1);
	*link = (Link){ below, above->links, line };
	above->links = link;
	above->consolidated = true;
	return true;
}

void hierarchy_declare(Hierarchy *hierarchy, const char *name, bool consolidated)
{
	obtain(hierarchy, name)->consolidated |= consolidated;
}

static bool refuse_cycle(const Hierarchy *hierarchy, const GPtrArray *path, const Link *link, GError **error)
{
	size_t start = 0;
	while (path->pdata[start] != link->child)
		start++;
	g_autoptr(GString) cycle = g_string_new(NULL);
	for (size_t i = start; i < MIN(path->len, start + MAX_CYCLE_SHOWN); i++)
		g_string_append_printf(cycle, "%.80s > ", ((Node *)path->pdata[i])->name);
	return refuse(error, hierarchy->list->origin, link->line, "the hierarchy has a cycle: %s%s%.80s",
		      cycle->str, path->len - start > MAX_CYCLE_SHOWN ? "... > " : "", link->child->name);
}

static void enter(GPtrArray *path, Node *node)
{
	if (node->mark != UNSEEN)
		return;
	node->mark = ON_PATH;
	node->unwalked = node->links;
	g_ptr_array_add(path, node);
}

/* Marks all from `top` down. The path is on the heap, so depth has no limit. */
static bool walk(const Hierarchy *hierarchy, Node *top, GPtrArray *path, GError **error)
{
	for (enter(path, top); path->len > 0;) {
		Node *node = path->pdata[path->len - 1];
		const Link *link = node->unwalked;
		if (!link) {
			node->mark = WALKED;
			g_ptr_array_remove_index(path, path->len - 1);
			continue;
		}
		if (link->child->mark == ON_PATH)
			return refuse_cycle(hierarchy, path, link, error);
		node->unwalked = link->next;
		enter(path, link->child);
	}
	return true;
}

static bool mark_wanted(Hierarchy *hierarchy, Node *top, GError **error)
{
	g_autoptr(GPtrArray) path = g_ptr_array_new();
	for (size_t i = 0; i < hierarchy->nodes->len; i++)
		if (!walk(hierarchy, hierarchy->nodes->pdata[i], path, error))
			return false;
	for (size_t i = 0; top && i < hierarchy->nodes->len; i++)
		((Node *)hierarchy->nodes->pdata[i])->mark = UNSEEN;
	return !top || walk(hierarchy, top, path, error);
}

bool hierarchy_select(Hierarchy *hierarchy, const char *under, size_t parent_cell, bool *keep, GError **error)
{
	const ElementList *list = hierarchy->list;
	Node *top = under ? find_loosely(hierarchy, under) : NULL;
	if (under && !top)
		return refuse(error, list->origin, 0, "--under: there is no element \"%s\"", under);
	if (!mark_wanted(hierarchy, top, error))
		return false;
	for (size_t row = 0; row < records_count(list); row++) {
		const Node *node = obtain(hierarchy, records_cell(list, row, 0));
		keep[row] = keep[row] && !node->consolidated && node->mark == WALKED;
		if (keep[row] && parent_cell > 0 && top && node != top)
			keep[row] = obtain(hierarchy, records_cell(list, row, parent_cell))->mark == WALKED;
	}
	return true;
}
