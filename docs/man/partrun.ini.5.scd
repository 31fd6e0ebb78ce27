partrun.ini(5)

# NAME

partrun.ini - settings for partrun

# DESCRIPTION

partrun reads these files, weakest first: /etc/partrun.ini, $XDG_CONFIG_HOME/partrun/partrun.ini, and the file in *--settings* or $PARTRUN_SETTINGS. The command line beats them all. *partrun settings* prints each value and its origin.

A key is a long option's name, with a hyphen or an underscore. A line that starts with # or ; is a comment. Between two """ a value is kept exactly as written, over any number of lines. A relative path starts at the file's folder.

An unknown key, a bad value, and a value that could be read in two ways make partrun exit 2 before anything starts.

# SECTIONS

*[defaults]*
	For every run.

*[run* _NAME_*]*
	For the runs of that name. It beats [defaults] in every file.

*[instance* _NAME_*]*
	A TM1 server, with the keys of TM1py's config.ini, and *password_file* or *password_env*.

# KEYS
@keys@

# SEE ALSO

*partrun*(1)
