# shellcheck shell=bash disable=SC2034
# partrun flow: a graph of commands that do nothing, and the time that a large file takes to load.

peers=(make ninja-build)

# Writes one random graph of $1 tasks as tasks.txt, tasks.json, Makefile and build.ninja. Each task has up to three
# predecessors among the 200 before it.
write_graph() {
	awk -v count="$1" 'BEGIN {
		srand(1)
		print "{\"tasks\": [" >"tasks.json"
		print "rule nothing\n  command = /bin/true" >"build.ninja"
		for (task = 1; task <= count; task++) {
			before = ""
			for (i = 0; i < 3; i++)
				if ((other = task - 1 - int(rand() * 200)) > 0)
					before = before (before ? " " : "") "t" other
			print "build t" task ": nothing " before >"build.ninja"
			print ".PHONY: t" task "\nall: t" task "\nt" task ": " before "\n\t/bin/true" >"Makefile"
			gsub(" ", ",", before)
			print "id=t" task " predecessors=" before " command=/bin/true" >"tasks.txt"
			gsub(/t[0-9]+/, "\"&\"", before)
			printf "{\"id\": \"t%d\", \"predecessors\": [%s], \"command\": [\"/bin/true\"]}%s\n", task, before,
				task < count ? "," : "]}" >"tasks.json"
		}
	}'
}

# Neither peer's targets ever exist, so each runs every command every time.
graph() {
	local jobs=$1 count
	count=$(size 5000)
	write_graph "$count"
	expect "commands for make" "$(make --dry-run all | wc -l)" "$count"
	expect "commands for ninja" "$(ninja -t commands | wc -l)" "$count"
	race 1 partrun "partrun flow -j $jobs tasks.txt" make "make -s -r -j $jobs all" ninja "ninja --quiet -j $jobs"
	expect_recorded "$runs_made" "$count"
	compare_time "$count x true" partrun make '<= 1'
	compare_time "$count x true" partrun ninja '<= 1'
}

case_graph_j2() {
	graph 2
}

case_graph_j8() {
	graph 8
}

# A dry run reads, checks and orders every task.
case_load() {
	local many few format
	many=$(size 100000)
	few=$(size 10000)
	mkdir many few
	(cd many && write_graph "$many")
	(cd few && write_graph "$few")
	for format in txt json; do
		expect "commands" "$(partrun flow --dry-run "many/tasks.$format" | grep -c '^/bin/true')" "$many"
		race 1 many "partrun flow --dry-run many/tasks.$format" few "partrun flow --dry-run few/tasks.$format"
		# The cost should be the same; the larger graph no longer fits the CPU's cache.
		compare "each of $many tasks, $format" us "$(calculate "${seconds[many]} / $many * 1e6")" \
			"each of $few" "$(calculate "${seconds[few]} / $few * 1e6")" '<= 1.5'
	done
}
