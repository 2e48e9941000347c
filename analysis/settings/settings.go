// Package settings reads config into typed and checked values, for the checker, the editor and the runner alike.
// table.txt says of each setting whether a build honours it, may ignore it, or refuses it.
package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Node is what a node's config asks of a build.
type Node struct {
	// Incremental, Snapshot, External and Test are set for a node of that sort.
	Incremental *Incremental
	Snapshot    *Snapshot
	External    *External
	Test        *Test
	// OnIndexChange is what a materialized view does when its indexes are not those of its config.
	OnIndexChange OnChange
	// Pointer is set for the latest version of a model, if a view under another name is to stand for it.
	Pointer *Pointer
	// Header is SQL to run before the node's own.
	Header string
	// ContinueOnError lets the nodes downstream run after this one has failed.
	ContinueOnError bool
	// Problems stop a build of the node.
	Problems []Problem
}

// OnChange is a value of on_configuration_change.
type OnChange string

// The values of on_configuration_change.
const (
	ApplyChange  OnChange = "apply"
	SkipOnChange OnChange = "continue"
	FailOnChange OnChange = "fail"
)

// Pointer is the view of latest_version_pointer.
type Pointer struct {
	// Alias is "" for the model's plain name.
	Alias string
}

// ForDbt names what the node has that Runnel lacks and dbt does not. It is "" unless dbt could build the node as it is.
func (n Node) ForDbt() (what string) {
	for _, problem := range n.Problems {
		if problem.Cause != Doubtful && problem.ForDbt == "" {
			return ""
		}
		what = cmp.Or(what, problem.ForDbt)
	}
	return what
}

// Problem is a setting that a build can't follow.
type Problem struct {
	// Key is "" for a problem of the whole node.
	Key     string
	Cause   Cause
	Message string
	// Written is a wrong word, and Choices are those that may stand in its place.
	Written string
	Choices []string
	// ForDbt names an Unsupported setting that the user's dbt can follow.
	ForDbt string
}

// Cause is why a setting can't be followed.
type Cause uint8

const (
	// Invalid settings fail in dbt too.
	Invalid Cause = iota
	// Doubtful settings are mistakes that dbt lets pass, or fails on only in some runs.
	Doubtful
	// Unsupported settings are right, and need another tool.
	Unsupported
	// Unknown settings rest on a value that can't be had, such as an unset environment variable.
	Unknown
)

// reader gathers the settings of one node.
type reader struct {
	Node
	snapshot *snapshot.Snapshot
	node     *snapshot.Node
	config   project.Config
}

// Of reads a node's settings. It is cheap enough to call whenever they are needed.
func Of(s *snapshot.Snapshot, node *snapshot.Node) Node {
	r := reader{snapshot: s, node: node, config: node.Config()}
	r.Header, r.ContinueOnError = r.config.String("sql_header"), r.config.String("on_error") == "continue"
	r.checkKeys()
	if r.has(Unknown) {
		return r.Node // The rest would only blame the gaps that the unknown values leave.
	}
	r.checkMaterialization()
	switch {
	case node.Kind == project.Test:
		r.readTest()
	case node.Materialization() == project.AsIncremental:
		r.readIncremental()
	case node.Materialization() == project.AsSnapshot:
		r.readSnapshot()
	case node.Materialization() == project.AsExternal && !r.has(Unsupported):
		r.readExternal()
	case node.Materialization() == project.AsMaterializedView:
		r.OnIndexChange = oneOf(&r, Doubtful, "on_configuration_change", ApplyChange, SkipOnChange, FailOnChange)
	}
	r.readPointer()
	return r.Node
}

func (r *reader) readPointer() {
	if r.node.Version == "" || !r.node.Latest || !r.node.IsWritten() {
		return
	}
	const key = "latest_version_pointer"
	byDefault := r.snapshot.Project.Flags.Bool("latest_version_pointer_enabled_by_default", false)
	if written := r.config.Map.Map(key); written.Bool("enabled", r.config.Bool(key, byDefault)) {
		r.Pointer = &Pointer{Alias: strings.TrimSpace(written.String("alias"))}
	}
}

// honoured is the part of the config that counts for the node on this target.
func (r *reader) honoured() data.Map {
	return slices.DeleteFunc(slices.Clone(r.config.Map), func(entry data.Entry) bool {
		return rowOf(entry, r.snapshot.Project.Target.Adapter, r.node.Materialization()).Treatment != Honoured
	})
}

// FullRefresh says whether a node is built from nothing. Its config, if it says, beats what the user asked for.
func FullRefresh(node *snapshot.Node, asked bool) bool {
	return node.Config().Bool("full_refresh", asked)
}

// checkKeys looks each key up in the table.
func (r *reader) checkKeys() {
	adapter, how := r.snapshot.Project.Target.Adapter, r.node.Materialization()
	for _, entry := range r.config.Map {
		if entry.Key == "meta" {
			r.checkOwnKeys()
			continue
		}
		row := rowOf(entry, adapter, how)
		switch {
		case entry.Key == project.UnknownKey:
			r.needKnown("", entry.Value)
		case row.Treatment == Honoured:
			r.needKnown(entry.Key, entry.Value)
		case !isOn(entry.Value) || !r.node.IsWritten():
		case row.Treatment == Refused:
			r.unsupported(entry.Key, "the setting '"+row.String()+"'")
		case row.Treatment == Handed:
			r.needsDbt(entry.Key, "the setting '"+row.String()+"'")
		}
	}
}

// checkOwnKeys looks at the keys of Runnel's that a dbt project keeps under meta.
func (r *reader) checkOwnKeys() {
	for _, entry := range r.config.Map.Map("meta") {
		if IsConfigKey(entry.Key) {
			r.needKnown(entry.Key, entry.Value)
		}
	}
}

func (r *reader) needKnown(key string, value any) {
	unknown, found := data.UnknownIn(value)
	if !found {
		return
	}
	subject := "config"
	if key != "" {
		subject = key
	}
	r.add(Problem{Key: key, Cause: Unknown, Message: fmt.Sprintf("The %s of '%s' is not known: %s", subject, r.node.DisplayName(), unknown.Reason)})
}

func (r *reader) add(problem Problem) { r.Problems = append(r.Problems, problem) }

func (r *reader) has(cause Cause) bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Cause == cause })
}

func (r *reader) wrong(cause Cause, key, problem string) {
	r.add(Problem{Key: key, Cause: cause, Message: key + ": " + problem})
}

func (r *reader) unsupported(key, what string) {
	message := fmt.Sprintf("Runnel can't build '%s': it does not support %s", r.node.DisplayName(), what)
	r.add(Problem{Key: key, Cause: Unsupported, Message: message})
}

// needsDbt is unsupported for what the user's dbt can do. It can't with a cursor, which it would ignore.
func (r *reader) needsDbt(key, what string) {
	r.unsupported(key, what)
	if r.snapshot.Project.IsDbt && r.config.Own("cursor") == nil {
		r.Problems[len(r.Problems)-1].ForDbt = what
	}
}

// oneOf reads a word. The first choice is the default, and also stands in for a wrong word.
func oneOf[Word ~string](r *reader, cause Cause, key string, choices ...Word) Word {
	written := r.config.String(key)
	if slices.Contains(choices, Word(written)) {
		return Word(written)
	}
	if written != "" {
		r.wrongWord(cause, key, written, words(choices))
	}
	return choices[0]
}

func (r *reader) wrongWord(cause Cause, key, written string, choices []string) {
	message := fmt.Sprintf("%s can't be '%s': use one of %s", key, written, strings.Join(choices, ", "))
	r.add(Problem{Key: key, Cause: cause, Message: message, Written: written, Choices: choices})
}

func words[Word ~string](choices []Word) []string {
	all := make([]string, len(choices))
	for i, choice := range choices {
		all[i] = string(choice)
	}
	return all
}
