partrun(1)

# NAME

partrun - split a job along a dimension, run the parts in parallel, and record what happened

# SYNOPSIS

*partrun* _VERB_ [_OPTIONS_]

# DESCRIPTION

A _dimension_ is a named list, such as Region, and an _element_ is one member of it. Main, which is thread 0, deals the elements out to threads 1 to N, watches each _task_ through initiation and execution in a SQLite status table, and merges the tasks' messages into one _response_.

Standard output carries the tasks' data and nothing else. A task's output is printed whole once it has succeeded. The response goes to standard error if that is a terminal, or if the run failed or has warnings.

Stopping a task stops all of its descendants, and so does the death of main.

_RUN_ is a run's id, or a name for that name's latest run. Durations read 250ms, 30s, 10m, 1h30m or 2d. *off* clears a limit, and *--no-*_X_ a switch.

# VERBS

@verbs@
# OPTIONS
@options@

# EXIT STATUS

The first of these that applies. *wait* and *resume* exit as the run does.

by the signal
	After INT, TERM, HUP or a closed output. The tasks are stopped and the response is written first.

*125*
	partrun could not go on: its state, the disk, or its output.

*75*
	A run of that name is under way.

*2*
	Bad usage, settings or input.

*124*
	A task's last attempt timed out or stalled, or the deadline passed.

*1*
	A task failed, was cancelled, is unknown, or was skipped after a failure.

*0*
	Every task completed, now or under the same *--once* key.

# ENVIRONMENT

*PARTRUN_STATE*
	The state's folder, unless *--state* names one. The default is $XDG_STATE_HOME/partrun, or ~/.local/state/partrun.

*PARTRUN_SETTINGS*
	One more settings file, unless *--settings* names one.

*NO_COLOR*
	Keeps colour out of the live display.

*http_proxy*, *https_proxy*, *all_proxy*, *no_proxy*
	As for curl(1).

# SEE ALSO

*partrun.ini*(5), *partrun-protocol*(7), and the manual in share/doc/partrun under partrun's prefix.
