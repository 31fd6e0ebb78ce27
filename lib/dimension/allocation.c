#include "dimension/allocation.h"

#include "dimension/records.h"
#include "dimension/refusal.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* What is dealt is groups: the values of --by, or else the elements themselves. */
typedef struct {
	const ElementList *list;
	size_t workers;
	size_t cell;      /* whose value makes a group */
	double *weights;  /* by element; NULL without --weight */
	uint32_t *groups; /* by row; NULL without --by */
	size_t group_count;
	uint32_t *shares; /* by group */
} Deal;

static void deal_clear(Deal *deal)
{
	g_free(deal->weights);
	g_free(deal->groups);
	g_free(deal->shares);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Deal, deal_clear)

static size_t group_of(const Deal *deal, size_t element)
{
	return deal->groups ? deal->groups[records_row(deal->list, element)] : element;
}

static bool check_one_group_each(const Deal *deal, const char *by, GError **error)
{
	const ElementList *list = deal->list;
	for (size_t row = 0; row < records_count(list); row++) {
		size_t first = records_row(list, records_element(list, row));
		if (deal->groups[row] == deal->groups[first])
			continue;
		size_t source_row = row;
		const ElementList *source = records_source(list, deal->cell, &source_row);
		return refuse(error, source->origin, records_line(source, source_row),
			      "--by %s: \"%.80s\" has \"%.80s\" here and \"%.80s\" in an earlier row, but "
			      "can go to "
			      "one thread only",
			      by, records_cell(source, source_row, 0), records_cell(list, row, deal->cell),
			      records_cell(list, first, deal->cell));
	}
	return true;
}

static bool form_groups(Deal *deal, const char *by, GError **error)
{
	deal->group_count = element_list_count(deal->list);
	if (!by)
		return true;
	if (!records_find(deal->list, "--by", by, &deal->cell, error))
		return false;
	deal->groups = records_group(deal->list, deal->cell, &deal->group_count);
	return check_one_group_each(deal, by, error);
}

static void deal_round_robin(Deal *deal)
{
	for (size_t group = 0, share = 0; group < deal->group_count; group++) {
		deal->shares[group] = (uint32_t)share;
		share = share + 1 < deal->workers ? share + 1 : 0;
	}
}

static void deal_blocks(Deal *deal)
{
	for (size_t share = 0, group = 0; share < deal->workers; share++) {
		size_t size = deal->group_count / deal->workers + (share < deal->group_count % deal->workers);
		while (size-- > 0)
			deal->shares[group++] = (uint32_t)share;
	}
}

/* The function and its seed are documented: users count on an element's thread across versions. */
static void deal_by_hash(Deal *deal)
{
	for (size_t element = 0; element < element_list_count(deal->list); element++) {
		const char *value = records_cell(deal->list, records_row(deal->list, element), deal->cell);
		deal->shares[group_of(deal, element)] =
			(uint32_t)(XXH64(value, strlen(value), 0) % deal->workers);
	}
}

/* A group or a share, with what it holds. */
typedef struct {
	double weight;
	uint32_t count;
	uint32_t index;
} Load;

static int heaviest_first(const void *left, const void *right)
{
	const Load *a = left;
	const Load *b = right;
	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* Counts break ties, so that elements of no weight are spread too. */
static bool is_lighter(const Load *a, const Load *b)
{
	if (a->weight != b->weight)
		return a->weight < b->weight;
	return a->count != b->count ? a->count < b->count : a->index < b->index;
}

static void sink_top(Load *heap, size_t size)
{
	Load top = heap[0];
	size_t at = 0;
	for (size_t child = 1; child < size; child = 2 * at + 1) {
		child += child + 1 < size && is_lighter(&heap[child + 1], &heap[child]);
		if (!is_lighter(&heap[child], &top))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = top;
}

static Load *loads_new(size_t count)
{
	Load *loads = g_new0(Load, count + 1);
	for (size_t i = 0; i < count; i++)
		loads[i].index = (uint32_t)i;
	return loads;
}

static void deal_balanced(Deal *deal)
{
	g_autofree Load *groups = loads_new(deal->group_count);
	for (size_t element = 0; element < element_list_count(deal->list); element++) {
		groups[group_of(deal, element)].weight += deal->weights[element];
		groups[group_of(deal, element)].count++;
	}
	qsort(groups, deal->group_count, sizeof *groups, heaviest_first);
	g_autofree Load *heap = loads_new(deal->workers);
	for (size_t i = 0; i < deal->group_count; i++) {
		deal->shares[groups[i].index] = heap[0].index;
		heap[0].weight += groups[i].weight;
		heap[0].count += groups[i].count;
		sink_top(heap, deal->workers);
	}
}

static void fill_shares(Allocation *allocation, const Deal *deal)
{
	size_t count = element_list_count(deal->list);
	for (size_t element = 0; element < count; element++) {
		Share *share = &allocation->shares[deal->shares[group_of(deal, element)]];
		share->count++;
		share->weight += deal->weights ? deal->weights[element] : 1;
	}
	allocation->members = g_new(uint32_t, count + 1);
	g_autofree size_t *next = g_new0(size_t, deal->workers + 1);
	for (size_t share = 0; share < deal->workers; share++) {
		allocation->shares[share].members = allocation->members + next[share];
		next[share + 1] = next[share] + allocation->shares[share].count;
	}
	for (size_t element = 0; element < count; element++)
		allocation->members[next[deal->shares[group_of(deal, element)]]++] = (uint32_t)element;
}

static bool allocate(Allocation *allocation, const ElementList *list, AllocationRule rule, const char *by,
		     const char *weight, GError **error)
{
	static void (*const dealers[])(Deal *) = {
		[ALLOCATE_ROUND_ROBIN] = deal_round_robin,
		[ALLOCATE_BLOCK] = deal_blocks,
		[ALLOCATE_HASH] = deal_by_hash,
		[ALLOCATE_BALANCED] = deal_balanced,
	};
	g_assert(rule != ALLOCATE_SELF && (rule != ALLOCATE_BALANCED || weight));

	g_auto(Deal) deal = { .list = list, .workers = allocation->count };
	deal.weights = weight ? element_list_weights(list, weight, error) : NULL;
	if ((weight && !deal.weights) || !form_groups(&deal, by, error))
		return false;
	deal.shares = g_new0(uint32_t, deal.group_count + 1);
	dealers[rule](&deal);
	fill_shares(allocation, &deal);
	return true;
}

Allocation *allocation_new(const ElementList *list, size_t workers, AllocationRule rule, const char *by,
			   const char *weight, GError **error)
{
	g_assert(workers > 0);
	g_autoptr(Allocation) allocation = g_new0(Allocation, 1);
	allocation->shares = g_new0(Share, workers);
	allocation->count = workers;
	return allocate(allocation, list, rule, by, weight, error) ? g_steal_pointer(&allocation) : NULL;
}

void allocation_free(Allocation *allocation)
{
	if (!allocation)
		return;
	g_free(allocation->shares);
	g_free(allocation->members);
	g_free(allocation);
}
