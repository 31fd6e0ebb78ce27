# shellcheck shell=bash
# shellcheck source=../support/tm1.bash
source "$ROOT/tests/cli/support/tm1.bash"

page_setup() {
	start_tm1 '{
		dimensions: {Region: {leaves: ["North", "South", "East", "West"], subsets: {Coastal: ["East", "West"]}}},
		processes: {
			"Load.Sales": {parameters: {pRegion: "String", pYear: "Numeric"}},
			"Allocate.Costs": {parameters: {pThreadID: "Numeric", pMaxThreads: "Numeric", pDimPar: "String"}},
			"}bedrock.cube.data.clear": {parameters: {pCube: "String", pFilter: "String"}},
			"Load.Rates": {parameters: {pCurrency: "String"}, when: {CHF: {status: "HasMinorErrors",
				log: "Data Source line (7) Error: Invalid key: Element Name/Key: \"CHF\"\r\n"}}}}}'
}
