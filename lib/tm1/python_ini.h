/* INI files as Python's configparser reads them, which is not as iniparser does: quotes, # and ; within a
 * line belong to the value, a colon may stand for the equals sign, and a line indented further continues a
 * value. */
#pragma once

#include "settings/ini.h"

/* Visits the section of that name, whatever its letter case: first its heading, then its values, then those
 * of [DEFAULT] that it does not have. Visits nothing if there is no such section. Values are as written, with
 * their lines joined by \n. A visitor's error gets the origin in front. No error quotes the file. */
bool python_ini_read(const char *path, const char *section, IniVisitor *visit, void *data, GError **error);

/* What configparser's interpolation makes of a value, or an error if that takes more than %% to %. */
char *python_ini_interpolate(const char *value, GError **error);
