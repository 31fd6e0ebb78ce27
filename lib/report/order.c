#include "report/order.h"

enum {
	DIGIT_BITS = 11,
	DIGITS = 1 << DIGIT_BITS,
	KEY_BITS = 64,
};

typedef struct {
	uint64_t key;
	void *item;
} Keyed;

static void deal_by_digit(const Keyed *from, Keyed *to, guint count, uint64_t lowest, int shift)
{
	guint places[DIGITS + 1] = { 0 };
	for (guint i = 0; i < count; i++)
		places[((from[i].key - lowest) >> shift) % DIGITS + 1]++;
	for (int digit = 1; digit < DIGITS; digit++)
		places[digit] += places[digit - 1];
	for (guint i = 0; i < count; i++)
		to[places[((from[i].key - lowest) >> shift) % DIGITS]++] = from[i];
}

void order_by(GPtrArray *items, int64_t (*key)(const void *item))
{
	if (items->len == 0)
		return;
	g_autofree Keyed *keyed = g_new(Keyed, items->len);
	g_autofree Keyed *spare = g_new0(Keyed, items->len);
	int64_t lowest = INT64_MAX;
	int64_t highest = INT64_MIN;
	for (guint i = 0; i < items->len; i++) {
		int64_t value = key(items->pdata[i]);
		keyed[i] = (Keyed){ (uint64_t)value, items->pdata[i] };
		lowest = MIN(lowest, value);
		highest = MAX(highest, value);
	}
	uint64_t range = (uint64_t)highest - (uint64_t)lowest;
	for (int shift = 0; shift < KEY_BITS && range >> shift; shift += DIGIT_BITS) {
		Keyed *dealt = spare;
		deal_by_digit(keyed, dealt, items->len, (uint64_t)lowest, shift);
		spare = keyed;
		keyed = dealt;
	}
	for (guint i = 0; i < items->len; i++)
		items->pdata[i] = keyed[i].item;
}
