/* A strlist is strings one after another, each with its NUL: a command's words, a request's headers, a
 * task's records. */
#pragma once

#include <glib.h>
#include <string.h>

/* Appends the text and its NUL. Whatever the list ends in after its last NUL becomes the string's start. */
static inline void strlist_add(GString *list, const char *text)
{
	g_string_append_len(list, text, (gssize)strlen(text) + 1);
}

/* What follows `count` strings. */
static inline const char *strlist_skip(const char *strings, size_t count)
{
	for (; count > 0; count--)
		strings += strlen(strings) + 1;
	return strings;
}

/* Declares `string`, and points it at each one of a GString in turn. */
#define strlist_foreach(list, string)                                                                        \
	for (const char *(string) = (list)->str; (string) < (list)->str + (list)->len;                       \
	     (string) = strlist_skip(string, 1))

/* From and to a NULL-terminated array. NULL adds nothing. The caller frees the copies with g_strfreev. */
void strlist_add_all(GString *list, char *const *texts);
char **strlist_split(const char *strings, size_t size);
