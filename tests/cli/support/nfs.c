/* Preloaded, it makes every file system answer as NFS does. */
#include <linux/magic.h>
#include <sys/vfs.h>

int statfs64(const char *path __attribute__((unused)), struct statfs64 *system)
{
	*system = (struct statfs64){ .f_type = NFS_SUPER_MAGIC };
	return 0;
}
