# shellcheck shell=bash

# shellcheck source=../support/tm1.bash
source "$ROOT/tests/cli/support/tm1.bash"

# A load fails unless the export is there, and the consolidation unless every region was loaded.
page_setup() {
	start_tm1 '{mdx: {"{[Region].[World].Children}": ["North", "South", "East"]}, processes: {
		"Sales.Load": {parameters: {pFile: "String", pRegion: "String"}, shell: "cp \"$pFile\" \"loaded-$pRegion\""},
		"Sales.Consolidate": {shell: "ls loaded-North loaded-South loaded-East"}}}'
}
