package duckdb

import (
	"regexp"
	"strings"
	"sync"

	"runnel/analysis/sql/functions"
	"runnel/analysis/sql/types"
)

// pathTakers have a JSON path as their second argument.
const pathTakers = `json_extract json_extract_path json_extract_string json_extract_path_text json_value json_keys json_type
	json_exists json_array_length`

var demands = []functions.Demand{
	{Functions: "quantile quantile_cont quantile_disc", Position: 1, Constant: true, NotNull: true, Check: functions.Fraction(-1)},
	{Functions: "approx_quantile reservoir_quantile", Position: 1, Constant: true, NotNull: true, Check: functions.Fraction(0)},
	{Functions: "percentile_cont percentile_disc", Constant: true, Check: functions.Fraction(0)},
	{Functions: "string_agg group_concat listagg strptime try_strptime", Position: 1, Constant: true},
	{Functions: "date_part datepart", Kind: types.Array, Constant: true, NotNull: true},
	{Functions: "nextval currval", Constant: true},
	{Functions: "regexp_extract", Position: 2, Constant: true},
	{Functions: "regexp_matches regexp_full_match", Position: 2, Constant: true, NotNull: true, Check: checkMatchOptions},
	{Functions: "regexp_replace", Position: 3, Constant: true, NotNull: true},
	{Functions: "regexp_matches regexp_full_match regexp_replace regexp_extract regexp_extract_all", Position: 1, Check: functions.RE2, OnRows: true},
	{Functions: pathTakers, Position: 1, Check: checkPath},
}

func checkMatchOptions(options types.Operand) string {
	if options.Literal == types.StringLiteral && strings.Contains(options.Written, "g") {
		return "can't have the option g, which is for regexp_replace"
	}
	return ""
}

var badIndex = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\]]*$|(\]|[^\d*#-]|-\D|#[^-\]]|#-\D|#-\d+[^\d\]]))`)
})

// checkPath finds a bracket that holds no index. A quoted key may hold anything.
func checkPath(path types.Operand) string {
	if isPath(path) && !strings.Contains(path.Written, `"`) && badIndex().MatchString(path.Written) {
		return "is no valid JSON path: square brackets take a number, #-number or *"
	}
	return ""
}

func isPath(path types.Operand) bool {
	return path.Literal == types.StringLiteral && strings.HasPrefix(path.Written, "$")
}

// afterPath is the type of what is taken from JSON by a path. One that may have a wildcard gives a list of all the matches.
func afterPath(path types.Operand, single types.Type) types.Type {
	switch {
	case !isPath(path) || !strings.Contains(path.Written, "*") && !strings.Contains(path.Written, ".."):
		return single
	case strings.Contains(path.Written, `"`):
		return types.Type{}
	}
	return types.ArrayOf(single)
}

func refineCall(f *functions.Function, args []functions.Argument, result types.Type) types.Type {
	if len(args) == 2 && strings.HasPrefix(f.Name, "json_") && types.HasWord(pathTakers, f.Name) {
		return afterPath(args[1].Operand, result)
	}
	if f.Name == "union_extract" && len(args) == 2 && args[1].Literal == types.StringLiteral {
		result, _ = args[0].Type.Field(args[1].Written)
	}
	return result
}
