partrun-protocol(7)

# NAME

partrun-protocol - what a task of partrun is given, and how it reports

# VARIABLES AND PLACEHOLDERS

A placeholder is replaced once, inside its own argument, and its value stays text. A script reads the variables instead.

*PARTRUN_DIMENSION*, *{dimension}*
	The dimension's name.

*PARTRUN_THREAD_ID*, *{thread}*
	0 for main, and 1 to N for the children.

*PARTRUN_THREAD_COUNT*, *{threads}*
	N+1.

*PARTRUN_SHARE_INDEX*, *PARTRUN_SHARE_COUNT*, *{share_index}*, *{share_count}*
	The thread's place among those that work, from 0, and their number.

*PARTRUN_SHARE_FILE*, *{share}*
	Under *run*, a file with the share, one element a line. It is also standard input.

*{elements}*
	The share or the batch, as separate arguments, or as one with *--join*.

*PARTRUN_ELEMENT*, *{}*
	Under *each* and *http*, the element. *{.}* drops its extension, *{/}* is its base name, *{//}* its folder, and *{/.}* its base name without extension.

*PARTRUN_FIELD\_*_NAME_, *{*_NAME_*}*
	One dimension's element, or an attribute.

*PARTRUN_PARAM\_*_NAME_, *{*_NAME_*}*, *PARTRUN_PARAMS*
	One parameter, and all of them as a JSON object.

*PARTRUN_RUN*, *PARTRUN_TASK*, *PARTRUN_ATTEMPT*, *PARTRUN_STATE*
	Where the task stands. Attempts count from 1.

*{today}*, *{yesterday}*
	Local dates, fixed when the run begins.

*{env:*_NAME_*}*
	A secret: it is read when the task starts, and is never stored or printed.

# REPORTS

A task writes these as lines to descriptor 3, or gives them to *partrun notify*, which works from any descendant.

*ready*
	Initiation is over.

*info* _TEXT_, *warning* _TEXT_, *error* _TEXT_
	A message for the response. An error also fails the task.

*count* _NAME_ _NUMBER_
	Adds to the run's counter. Only a task's last attempt counts.

*progress* _DONE_ _TOTAL_
	Shown by *partrun status*, and a sign of life.

*done*, *failed* _TEXT_
	A persistent worker's one answer for the element in hand. Its output must be flushed first.

# STOPPING

A task is stopped with *--stop-signal*, and with KILL after *--grace*. Both reach every descendant. A task that was told to stop never counts as completed.

A task that succeeds is over once its process has exited and nothing holds its output open. A daemon that has let go of the output is left alone.

# THE STATUS TABLE

Any SQLite client may set a row's *state* in the *status* view of state.db: *running* means ready, and *cancelled* stops the task.

# SEE ALSO

*partrun*(1)
