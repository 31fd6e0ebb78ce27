/* Carries letters one way between two loops, in order, and a turn's worth at a time. For this folder only. */
#pragma once

#include "loop/loop.h"

typedef struct Mailbox Mailbox;

typedef struct {
	Loop *from;
	Loop *to; /* if it is the same loop, a letter is read as it is posted */
	size_t letter_size;
	/* Whether the sender waits while a megabyte lies unread. The receiver must then never wait for it. */
	bool waits;
	/* The letter and its enclosure are valid during the call. */
	void (*read)(void *context, const void *letter, const char *enclosure, size_t size);
	void *context;
} MailboxSetup;

/* These two are for when no other thread turns either loop. The second accepts NULL. */
Mailbox *mailbox_new(const MailboxSetup *setup, GError **error);
void mailbox_free(Mailbox *mailbox);

/* These two are for the sender's thread. The second need not wait for the end of the turn. */
void mailbox_post(Mailbox *mailbox, const void *letter, const char *enclosure, size_t size);
void mailbox_flush(Mailbox *mailbox);
