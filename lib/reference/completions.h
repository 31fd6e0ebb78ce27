/* Each appends a shell's completion script, made from the settings table. */
#pragma once

#include <glib.h>

void completions_for_bash(GString *out);
void completions_for_zsh(GString *out);
void completions_for_fish(GString *out);
