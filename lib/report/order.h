/* A stable sort, in time linear in the items. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The lowest key comes first. Each item's key is asked for once. */
void order_by(GPtrArray *items, int64_t (*key)(const void *item));
