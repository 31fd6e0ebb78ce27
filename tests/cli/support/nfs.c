/* Preloaded, it makes every file system answer as NFS does. */
#include <linux/magic.h>
#include <sys/vfs.h>

int statfs64(const char *file __attribute__((unused)), struct statfs64 *buf)
{
	*buf = (struct statfs64){ .f_type = NFS_SUPER_MAGIC };
	return 0;
}
