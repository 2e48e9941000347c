package selection

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
)

// An expression is a *term, a *group or everything.
type expression any

// term is one criterion with its graph operators.
type term struct {
	written string
	// method may have arguments, as in "config.meta.team".
	method, value string
	// up and down are how many edges to follow.
	up, down int
	// feeders is "@": descendants, and all their ancestors.
	feeders  bool
	indirect Indirect
}

const unbounded = -1

type operator uint8

const (
	union operator = iota
	intersection
	difference
)

type group struct {
	operator operator
	parts    []expression
	// indirect says which tests join the result once the parts are combined.
	indirect Indirect
}

var termPattern = regexp.MustCompile(`(?s)^(@)?((\d*)\+)?(?:([\w.]+):)?(.*?)(\+(\d*))?$`)

// parseUnion reads command-line syntax: spaces unite and commas intersect.
func parseUnion(arguments []string, indirect Indirect) (*group, error) {
	all := &group{operator: union, indirect: indirect}
	for _, word := range strings.Fields(strings.Join(arguments, " ")) {
		common := &group{operator: intersection, indirect: indirect}
		for written := range strings.SplitSeq(word, ",") {
			if written == "" {
				return nil, fmt.Errorf("'%s' has a comma with nothing on one side; a comma intersects, and takes no space around it", word)
			}
			parsed, err := parseTerm(written, indirect)
			if err != nil {
				return nil, err
			}
			common.parts = append(common.parts, parsed)
		}
		all.parts = append(all.parts, common)
	}
	return all, nil
}

func parseTerm(written string, indirect Indirect) (*term, error) {
	match := termPattern.FindStringSubmatch(written)
	up, upErr := parseDepth(match[2] != "", match[3])
	down, downErr := parseDepth(match[6] != "", match[7])
	if err := errors.Join(upErr, downErr); err != nil {
		return nil, fmt.Errorf("in '%s': %w", written, err)
	}
	parsed := &term{written: written, feeders: match[1] != "", up: up, method: match[4], value: match[5], down: down, indirect: indirect}
	return parsed, parsed.complete()
}

func parseDepth(wanted bool, digits string) (int, error) {
	if !wanted {
		return 0, nil
	}
	if digits == "" {
		return unbounded, nil
	}
	depth, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("'%s' is not a usable depth", digits)
	}
	return int(depth), nil
}

// complete checks a term, and gives it the method that its value implies.
func (t *term) complete() error {
	lower := strings.ToLower(t.value)
	switch {
	case t.value == "":
		return fmt.Errorf("'%s' names nothing to select", t.written)
	case t.feeders && t.down != 0:
		return fmt.Errorf("'%s' has both '@' and a trailing '+'; '@' already includes the descendants", t.written)
	case t.method != "":
	case strings.ContainsAny(t.value, `/\`):
		t.method = "path"
	case strings.HasSuffix(lower, ".sql"), strings.HasSuffix(lower, ".py"), strings.HasSuffix(lower, ".csv"):
		t.method = "file"
	default:
		t.method = "fqn"
	}
	return nil
}

// parseDefinition reads a definition of selectors.yml in any of its forms.
func parseDefinition(definition any, indirect Indirect) (expression, error) {
	if written, isText := definition.(string); isText {
		return parseUnion([]string{written}, indirect)
	}
	keys, _ := definition.(data.Map)
	switch {
	case keys.Get("union") != nil:
		return parseGroup(union, data.List(keys.Get("union")), indirect)
	case keys.Get("intersection") != nil:
		return parseGroup(intersection, data.List(keys.Get("intersection")), indirect)
	case len(keys) == 1:
		return parseCriterion(data.Map{{Key: "method", Value: keys[0].Key}, {Key: "value", Value: keys[0].Value}}, indirect)
	case keys.Get("method") == nil || keys.Get("value") == nil:
		return nil, errors.New("a definition is a string, one 'METHOD: value' pair, 'method' with 'value', a 'union' or an 'intersection'")
	}
	criterion, err := parseCriterion(keys, indirect)
	if err != nil {
		return nil, err
	}
	return without(criterion, data.List(keys.Get("exclude")), indirect)
}

func parseGroup(operator operator, definitions []any, indirect Indirect) (expression, error) {
	combined := &group{operator: operator}
	var excluded []any
	for _, definition := range definitions {
		if keys, _ := definition.(data.Map); len(keys) == 1 && keys[0].Key == "exclude" {
			excluded = slices.Concat(excluded, data.List(keys[0].Value))
			continue
		}
		part, err := parseDefinition(definition, indirect)
		if err != nil {
			return nil, err
		}
		combined.parts = append(combined.parts, part)
	}
	return without(combined, excluded, indirect)
}

func without(kept expression, excluded []any, indirect Indirect) (expression, error) {
	if len(excluded) == 0 {
		return kept, nil
	}
	dropped, err := parseGroup(union, excluded, indirect)
	return &group{operator: difference, parts: []expression{kept, dropped}}, err
}

func parseCriterion(keys data.Map, indirect Indirect) (expression, error) {
	method, value := keys.String("method"), keys.String("value")
	up, upErr := parseDepth(keys.Bool("parents", false), keys.String("parents_depth"))
	down, downErr := parseDepth(keys.Bool("children", false), keys.String("children_depth"))
	var indirectErr error
	if name := keys.String("indirect_selection"); name != "" {
		indirect, indirectErr = ParseIndirect(name)
	}
	parsed := &term{
		written: method + ":" + value, method: method, value: value,
		up: up, down: down, feeders: keys.Bool("childrens_parents", false), indirect: indirect,
	}
	return parsed, errors.Join(upErr, downErr, indirectErr, parsed.complete())
}
