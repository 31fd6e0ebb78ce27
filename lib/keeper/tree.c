#include "keeper/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
	TreeProcess *found;
	size_t count;
	size_t room;
	pid_t self;
	TreeSpare spare;
	void *context;
} Walk;

enum {
	STAT_STATE = 3,
	STAT_PARENT = 4,
	STAT_GROUP = 5,
	STAT_BORN = 22,

	SHORTEST_PAUSE_MS = 10,
	LONGEST_PAUSE_MS = 1000,
	/* Time for a very large process to give its memory back. */
	SIEGE_MS = 20000,
};

const char *tree_obstacle(void)
{
	char self[16] = "";
	if (readlink("/proc/self", self, sizeof self - 1) < 0 || strtol(self, NULL, 10) != getpid())
		return "cannot follow processes: /proc is not that of this pid namespace (mount one, as "
		       "unshare "
		       "--mount-proc does)";
	if (access("/proc/thread-self/children", R_OK) < 0)
		return "cannot follow processes: this kernel has no /proc/thread-self/children";
	return NULL;
}

static bool read_stat(int folder, TreeProcess *process)
{
	char line[1024];
	int fd = openat(folder, "stat", O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	ssize_t size = read(fd, line, sizeof line - 1);
	close(fd);
	if (size <= 0)
		return false;
	line[size] = '\0';

	/* The second field is the program's name, which may hold spaces and brackets. */
	const char *at = strrchr(line, ')');
	for (int field = STAT_STATE; at && (at = strchr(at + 1, ' ')); field++) {
		unsigned long long value = strtoull(at, NULL, 10);
		if (field == STAT_STATE)
			process->is_zombie = at[1] == 'Z';
		if (field == STAT_PARENT)
			process->parent = (pid_t)value;
		if (field == STAT_GROUP)
			process->group = (pid_t)value;
		if (field == STAT_BORN) {
			process->born = value;
			return true;
		}
	}
	return false;
}

/* The descriptor stays bound to this one process, whoever gets its pid later. */
static int process_open(pid_t pid, TreeProcess *process)
{
	char path[32];
	snprintf(path, sizeof path, "/proc/%d", pid);
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	process->pid = pid;
	if (folder >= 0 && !read_stat(folder, process)) {
		close(folder);
		return -1;
	}
	return folder;
}

static int process_reopen(const TreeProcess *known)
{
	TreeProcess now;
	int folder = process_open(known->pid, &now);
	if (folder >= 0 && now.born != known->born) {
		close(folder);
		return -1;
	}
	return folder;
}

static void walk_add(Walk *walk, pid_t pid, pid_t parent)
{
	if (parent == walk->self && walk->spare && walk->spare(pid, walk->context))
		return;
	TreeProcess process;
	int folder = process_open(pid, &process);
	if (folder < 0)
		return;
	close(folder);
	if (process.parent != parent && process.parent != walk->self)
		return;
	if (walk->count == walk->room) {
		TreeProcess *more = reallocarray(walk->found, walk->room * 2 + 16, sizeof *more);
		if (!more)
			return;
		walk->found = more;
		walk->room = walk->room * 2 + 16;
	}
	walk->found[walk->count++] = process;
}

static void walk_thread(Walk *walk, int threads, const char *thread, pid_t parent)
{
	char word[300];
	snprintf(word, sizeof word, "%s/children", thread);
	int fd = openat(threads, word, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	FILE *children = fdopen(fd, "r");
	if (!children) {
		close(fd);
		return;
	}
	while (fscanf(children, "%15s", word) == 1)
		walk_add(walk, (pid_t)strtol(word, NULL, 10), parent);
	fclose(children);
}

/* Closes `folder`. */
static void walk_children(Walk *walk, int folder, pid_t parent)
{
	if (folder < 0)
		return;
	int fd = openat(folder, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	close(folder);
	if (fd < 0)
		return;
	DIR *threads = fdopendir(fd);
	if (!threads) {
		close(fd);
		return;
	}
	for (const struct dirent *thread; (thread = readdir(threads));)
		if (thread->d_name[0] != '.')
			walk_thread(walk, fd, thread->d_name, parent);
	closedir(threads);
}

static void send_signal(int folder, pid_t pid, int signal)
{
	/* Before Linux 5.1, and under some container filters, there is only the pid, checked a moment ago. */
	if (syscall(SYS_pidfd_send_signal, folder, signal, NULL, 0) < 0 &&
	    (errno == ENOSYS || errno == EPERM))
		kill(pid, signal);
}

static void process_signal(const TreeProcess *process, int signal)
{
	int folder = process_reopen(process);
	if (folder < 0)
		return;
	send_signal(folder, process->pid, signal);
	if (signal != SIGKILL)
		send_signal(folder, process->pid, SIGCONT);
	close(folder);
}

TreeProcess *tree_list(TreeSpare spare, void *context, size_t *count)
{
	Walk walk = { .self = getpid(), .spare = spare, .context = context };
	walk_children(&walk, open("/proc/self", O_RDONLY | O_DIRECTORY | O_CLOEXEC), walk.self);
	for (size_t i = 0; i < walk.count; i++)
		walk_children(&walk, process_reopen(&walk.found[i]), walk.found[i].pid);
	*count = walk.count;
	return walk.found;
}

size_t tree_signal(int signal, pid_t group, TreeSpare spare, void *context)
{
	/* All are listed before any is signalled, because a parent that dies hands its children on. */
	size_t count;
	TreeProcess *found = tree_list(spare, context, &count);
	if (group > 1) {
		kill(-group, signal);
		kill(-group, SIGCONT);
	}
	for (size_t i = 0; signal != 0 && i < count; i++)
		if (found[i].group != group)
			process_signal(&found[i], signal);
	free(found);
	return count;
}

pid_t tree_survivor(TreeSpare spare, void *context)
{
	size_t count;
	TreeProcess *found = tree_list(spare, context, &count);
	size_t i = 0;
	while (i + 1 < count && found[i].is_zombie)
		i++;
	pid_t survivor = count > 0 ? found[i].pid : -1;
	free(found);
	return survivor;
}

bool tree_is_alive(const TreeProcess *process)
{
	TreeProcess now;
	int folder = process_open(process->pid, &now);
	if (folder < 0)
		return false;
	close(folder);
	return now.born == process->born && !now.is_zombie;
}

int siege_pause_ms(Siege *siege)
{
	int64_t pause = SHORTEST_PAUSE_MS + siege->paused_ms / 16;
	if (pause > LONGEST_PAUSE_MS)
		pause = LONGEST_PAUSE_MS;
	siege->paused_ms += pause;
	return (int)pause;
}

bool siege_has_failed(const Siege *siege)
{
	return siege->paused_ms >= SIEGE_MS;
}
