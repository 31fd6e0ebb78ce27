/* What the readers of the two formats share. For this folder only. */
#pragma once

#include "flow/flow.h"

bool text_file_read(Flow *flow, const char *text, GError **error);
bool json_file_read(Flow *flow, const char *text, GError **error);

/* A copy that lasts as long as the flow. */
char *flow_keep(Flow *flow, const char *text);

/* A task while it is being read. */
typedef struct {
	Flow *flow;
	Definition definition;
	unsigned given;              /* a bit for each field */
	bool parameters_stand_apart; /* from the fields, so that none is taken for the other */
} Sketch;

Sketch sketch_new(Flow *flow, size_t line);
void sketch_clear(Sketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sketch, sketch_clear)

typedef struct Field Field;

/* Ignores letter case. NULL for a key that is not reserved. */
const Field *field_find(const char *key);
/* What a key that is not reserved is likely a slip for, or NULL. */
const char *field_meant_by(const char *key);
/* Whether it is `command` or `predecessors`. */
bool field_is_list(const Field *field);

/* A list is split: a command into words, and predecessors at commas. */
bool sketch_set(Sketch *sketch, const Field *field, const char *text, GError **error);
/* Gives a list its items as they are. */
bool sketch_set_list(Sketch *sketch, const Field *field, const GPtrArray *items, GError **error);
/* A name that ends in * makes it a set. */
bool sketch_add_parameter(Sketch *sketch, const char *name, const char *value, Form form, GError **error);
/* Checks it as a whole, and moves it to the flow's tasks. */
bool sketch_finish(Sketch *sketch, GError **error);
