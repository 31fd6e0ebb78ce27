/* What was completed under one --once key. Each piece of work can be claimed as often as it was done. */
#pragma once

#include "base/error.h"
#include "source/manifest.h"

typedef struct Ledger Ledger;

Ledger *ledger_new(void);
/* Accepts NULL. */
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Enters a completed task whose records hold `width` strings each: a share as a whole, or else each of its
 * elements. */
void ledger_enter(Ledger *ledger, const Entry *entry, size_t width, const Receipt *receipt);

/* Takes note of any task of that run, completed or not. The tasks of one run come together. */
void ledger_note_listed(Ledger *ledger, const Entry *entry, size_t width, int64_t run);
/* Whether an earlier list had this element in rows that differed. */
bool ledger_knows_namesakes(const Ledger *ledger, const char *element);
/* Whether just this record, with these attributes, was entered. */
bool ledger_has_record(const Ledger *ledger, const char *record, size_t size);

/* Each claim fills *receipt, with a run of 0 if the work is still to be done. Of the elements of one earlier
 * task only the first to be claimed gets its number and its output. */
void ledger_claim_share(Ledger *ledger, const Entry *share, Receipt *receipt);
/* An element's attributes may have changed since, unless they are what tells it from its namesakes. */
void ledger_claim_element(Ledger *ledger, const char *record, size_t size, bool has_namesakes,
			  Receipt *receipt);

/* Once the list has ended: fails if an earlier task's output stands for more elements than were claimed.
 * Accepts NULL. */
bool ledger_check_whole(const Ledger *ledger, GError **error);
