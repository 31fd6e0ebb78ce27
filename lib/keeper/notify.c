#include "keeper/notify.h"

#include "keeper/frame.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
	struct msghdr header;
	struct iovec vector;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} Envelope;

static void envelope_init(Envelope *envelope)
{
	*envelope = (Envelope){
		.header = { .msg_iov = &envelope->vector,
			    .msg_iovlen = 1,
			    .msg_control = envelope->control,
			    .msg_controllen = sizeof envelope->control },
		.vector = { .iov_base = &envelope->byte, .iov_len = 1 },
	};
}

static socklen_t abstract_address(const char *name, struct sockaddr_un *address)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	size_t length = strlen(name) < sizeof address->sun_path ? strlen(name) : 0;
	memcpy(address->sun_path + 1, name, length);
	return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

int notify_listen(char variable[NOTIFY_VARIABLE_SIZE])
{
	unsigned long long token;
	if (getrandom(&token, sizeof token, 0) != sizeof token)
		return -1;
	snprintf(variable, NOTIFY_VARIABLE_SIZE, NOTIFY_VARIABLE "=partrun-%016llx", token);

	struct sockaddr_un address;
	socklen_t size = abstract_address(variable + sizeof NOTIFY_VARIABLE, &address);
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (listener >= 0 &&
	    (bind(listener, (struct sockaddr *)&address, size) < 0 || listen(listener, SOMAXCONN) < 0)) {
		close(listener);
		return -1;
	}
	return listener;
}

void notify_serve(int listener, int report_fd)
{
	int caller = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	if (caller < 0)
		return;
	struct ucred peer;
	socklen_t size = sizeof peer;
	if (report_fd >= 0 && getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
	    peer.uid == geteuid()) {
		Envelope envelope;
		envelope_init(&envelope);
		struct cmsghdr *rights = CMSG_FIRSTHDR(&envelope.header);
		*rights = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
		memcpy(CMSG_DATA(rights), &report_fd, sizeof(int));
		sendmsg(caller, &envelope.header, MSG_NOSIGNAL);
	}
	close(caller);
}

static int receive_descriptor(int keeper)
{
	Envelope envelope;
	envelope_init(&envelope);
	if (recvmsg(keeper, &envelope.header, MSG_CMSG_CLOEXEC) < 0)
		return -1;
	struct cmsghdr *rights = CMSG_FIRSTHDR(&envelope.header);
	if (!rights || rights->cmsg_type != SCM_RIGHTS) {
		errno = EACCES;
		return -1;
	}
	int fd;
	memcpy(&fd, CMSG_DATA(rights), sizeof fd);
	return fd;
}

int notify_connect(const char *name)
{
	struct sockaddr_un address;
	socklen_t size = abstract_address(name, &address);
	int keeper = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (keeper < 0)
		return -1;
	int fd = connect(keeper, (struct sockaddr *)&address, size) == 0 ? receive_descriptor(keeper) : -1;
	int cause = errno;
	close(keeper);
	errno = cause;
	return fd;
}
