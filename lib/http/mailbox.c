#include "http/mailbox.h"

#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>

enum {
	BATCH_SIZE = 256 * 1024,
	UNREAD_LIMIT = 1024 * 1024,
};

/* Each string holds entries: the enclosure's size, the letter, the enclosure, and padding to a word. */
struct Mailbox {
	MailboxSetup setup;
	GString *written; /* the sender's */
	Timer flush;
	GString *taken; /* the receiver's */
	Watch bell;
	pthread_mutex_t lock; /* guards `unread` */
	pthread_cond_t emptied;
	GString *unread;
};

static size_t entry_size(const Mailbox *mailbox, size_t size)
{
	return (sizeof size + mailbox->setup.letter_size + size + sizeof(int64_t) - 1) / sizeof(int64_t) *
	       sizeof(int64_t);
}

void mailbox_flush(Mailbox *mailbox)
{
	if (mailbox->written->len == 0)
		return;
	pthread_mutex_lock(&mailbox->lock);
	while (mailbox->setup.waits && mailbox->unread->len > UNREAD_LIMIT)
		pthread_cond_wait(&mailbox->emptied, &mailbox->lock);
	bool was_empty = mailbox->unread->len == 0;
	g_string_append_len(mailbox->unread, mailbox->written->str, (gssize)mailbox->written->len);
	pthread_mutex_unlock(&mailbox->lock);
	g_string_truncate(mailbox->written, 0);
	if (was_empty)
		eventfd_write(mailbox->bell.fd, 1);
}

static void on_turn_end(void *mailbox)
{
	mailbox_flush(mailbox);
}

void mailbox_post(Mailbox *mailbox, const void *letter, const char *enclosure, size_t size)
{
	const MailboxSetup *setup = &mailbox->setup;
	if (setup->from == setup->to) {
		setup->read(setup->context, letter, enclosure, size);
		return;
	}
	size_t at = mailbox->written->len;
	char *entry = g_string_set_size(mailbox->written, at + entry_size(mailbox, size))->str + at;
	entry = mempcpy(mempcpy(entry, &size, sizeof size), letter, setup->letter_size);
	if (size)
		memcpy(entry, enclosure, size);
	if (mailbox->written->len > BATCH_SIZE)
		mailbox_flush(mailbox);
	else if (at == 0)
		loop_schedule(setup->from, &mailbox->flush, 0);
}

static void on_bell(void *context, uint32_t events G_GNUC_UNUSED)
{
	Mailbox *mailbox = context;
	const MailboxSetup *setup = &mailbox->setup;
	eventfd_read(mailbox->bell.fd, &(eventfd_t){ 0 });
	pthread_mutex_lock(&mailbox->lock);
	GString *taken = mailbox->unread;
	mailbox->unread = g_string_truncate(mailbox->taken, 0);
	mailbox->taken = taken;
	pthread_cond_signal(&mailbox->emptied);
	pthread_mutex_unlock(&mailbox->lock);
	for (size_t at = 0, size; at < taken->len; at += entry_size(mailbox, size)) {
		memcpy(&size, taken->str + at, sizeof size);
		const char *letter = taken->str + at + sizeof size;
		setup->read(setup->context, letter, letter + setup->letter_size, size);
	}
}

Mailbox *mailbox_new(const MailboxSetup *setup, GError **error)
{
	bool is_direct = setup->from == setup->to;
	int bell = is_direct ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (!is_direct && bell < 0) {
		error_set_errno(error, ERROR_SYSTEM, "cannot start the event loop");
		return NULL;
	}
	Mailbox *mailbox = g_new(Mailbox, 1);
	*mailbox = (Mailbox){ .setup = *setup,
			      .written = g_string_new(NULL),
			      .flush = { .fire = on_turn_end, .context = mailbox },
			      .taken = g_string_new(NULL),
			      .bell = { .fd = bell, .ready = on_bell, .context = mailbox },
			      .lock = PTHREAD_MUTEX_INITIALIZER,
			      .emptied = PTHREAD_COND_INITIALIZER,
			      .unread = g_string_new(NULL) };
	loop_watch(setup->to, &mailbox->bell, is_direct ? 0 : EPOLLIN);
	return mailbox;
}

void mailbox_free(Mailbox *mailbox)
{
	if (!mailbox)
		return;
	loop_schedule(mailbox->setup.from, &mailbox->flush, NEVER);
	loop_close(mailbox->setup.to, &mailbox->bell);
	g_string_free(mailbox->written, true);
	g_string_free(mailbox->taken, true);
	g_string_free(mailbox->unread, true);
	g_free(mailbox);
}
