/* SQLite's write-ahead log needs shared memory, which machines that share a file system do not have. */
#pragma once

/* The kind of network file system that the folder is on, or NULL if it is local. The caller frees it. */
char *network_file_system(const char *folder);
