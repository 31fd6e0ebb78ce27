/* The request for a set's members, and its answer. */
#pragma once

#include "tm1/session.h"
#include "tm1/tm1.h"

/* Fills the two strings that the question borrows. */
bool members_question(const Tm1Set *set, GString *path, GString *body, Question *question, GError **error);
/* The names, in an array that frees them. */
GPtrArray *members_read(const Tm1Set *set, const Reply *reply, const char *instance, GError **error);
