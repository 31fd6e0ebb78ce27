# shellcheck shell=bash disable=SC2034,SC2154
# The fault harness at length. It fails on the first broken promise. FAULT_SEED chooses another series.

peers=(python3)

case_kills() {
	local wanted victim
	wanted=$(size 1200)
	python3 -B "$root/tests/faults/harness.py" --seed "${FAULT_SEED:-1}" --kills "$wanted" >counts
	report "survived in $(jq .jobs counts) jobs" kills "$(jq .kills counts)" '> 1000'
	for victim in main keeper task; do
		report "of which $victim" kills "$(jq ".$victim // 0" counts)" '> 0'
	done
}
