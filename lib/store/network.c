#include "store/network.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

enum {
	FUSE_MAGIC = 0x65735546,
};

static const struct {
	uint32_t magic;
	const char *name;
} networked[] = {
	{ 0x6969, "NFS" },        { 0x517b, "SMB" },      { 0xfe534d42, "SMB" },    { 0xff534d42, "CIFS" },
	{ 0x00c36400, "Ceph" },   { 0x01021997, "9P" },   { 0x5346414f, "AFS" },    { 0x6b414653, "AFS" },
	{ 0x0bd00bd0, "Lustre" }, { 0x47504653, "GPFS" }, { 0x19830326, "BeeGFS" }, { 0x01161970, "GFS2" },
	{ 0x7461636f, "OCFS2" },  { 0x73757245, "Coda" }, { 0x786f4256, "vboxsf" },
};

/* Most of what stands behind FUSE is remote. Disks, and the root of a rootless container, are not. */
static char *remote_fuse(const char *folder)
{
	struct stat status;
	g_autofree char *mounts = NULL;
	if (stat(folder, &status) < 0 || !g_file_get_contents("/proc/self/mountinfo", &mounts, NULL, NULL))
		return g_strdup("FUSE");
	g_autofree char *device = g_strdup_printf(" %u:%u ", major(status.st_dev), minor(status.st_dev));
	const char *line = strstr(mounts, device);
	const char *type = line ? strstr(line, " - ") : NULL;
	if (!type)
		return g_strdup("FUSE");
	type += strlen(" - ");
	if (g_str_has_prefix(type, "fuseblk") || g_str_has_prefix(type, "fuse.fuse-overlayfs"))
		return NULL;
	return g_strndup(type, strcspn(type, " "));
}

char *network_file_system(const char *folder)
{
	struct statfs system;
	if (statfs(folder, &system) < 0)
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(networked); i++)
		if ((uint32_t)system.f_type == networked[i].magic)
			return g_strdup(networked[i].name);
	return system.f_type == FUSE_MAGIC ? remote_fuse(folder) : NULL;
}
