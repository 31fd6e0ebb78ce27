/* How a descendant that has lost descriptor 3 gets it back: the keeper hands out a copy on a socket. So
 * `partrun notify` and `echo >&3` write to the one pipe, in order. Needs only the C library. */
#pragma once

enum {
	NOTIFY_VARIABLE_SIZE = 64,
};

/* A listening socket with a random abstract name, or -1. Fills `variable` with its NAME=VALUE. */
int notify_listen(char variable[NOTIFY_VARIABLE_SIZE]);

/* Answers one caller: with `report_fd`, unless that is -1 or the caller is another user. Never blocks. */
void notify_serve(int listener, int report_fd);

/* The task's report pipe from the keeper whose socket has this name, or -1 with errno set. */
int notify_connect(const char *name);
