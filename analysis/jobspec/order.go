package jobspec

import (
	"path"
	"slices"
	"strings"

	"runnel/analysis/graph"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// Steps resolves the job's targets for one lifecycle, and orders them. The models that they read and that no target
// writes come first. A name that is no target and no model is left out.
func (j *Job) Steps(arguments Arguments) []*Step {
	s, variables := j.snapshot, j.Variables(arguments)
	var listed []*Step
	for _, entry := range j.Targets {
		if target := Find(s, project.JobTarget, entry.Text); target != nil {
			listed = append(listed, targetStep(s, target, variables))
		} else if model := FindRelation(s, j.Node, entry.Text); model != nil && IsBuilt(model) {
			listed = append(listed, modelStep(s, model, variables))
		} else {
			continue
		}
		listed[len(listed)-1].entry = entry
	}
	o := &orderer{snapshot: s, writers: map[string][]int{}}
	o.steps = append(o.implied(listed, variables), listed...)
	o.order()
	return o.steps
}

// Cycles lists the cycles among steps, each as indexes of steps that wait for the next.
func Cycles(steps []*Step) [][]int {
	indexes := make([]int, len(steps))
	for i := range indexes {
		indexes[i] = i
	}
	return graph.Cycles(indexes, func(i int) []int { return steps[i].After })
}

type orderer struct {
	snapshot *snapshot.Snapshot
	steps    []*Step
	// writers are the steps that write each key.
	writers map[string][]int
}

// key is equal for two resources that are the same. Paths and tables can't collide, since only tables start with NUL.
func (o *orderer) key(r Resource) string {
	switch {
	case r.Path == "":
		return strings.ToLower("\x00" + r.Table.Database + "\x00" + r.Table.Schema + "\x00" + r.Table.Identifier)
	case path.IsAbs(r.Path), strings.Contains(r.Path, "://"):
		return path.Clean(r.Path)
	}
	return path.Join(strings.ReplaceAll(o.snapshot.Root, `\`, "/"), r.Path)
}

// implied makes steps of the nodes that the listed ones read, each after its parents.
func (o *orderer) implied(listed []*Step, variables *Variables) (steps []*Step) {
	seen := map[string]bool{}
	for _, step := range listed {
		for _, written := range step.writes {
			seen[o.key(written)] = seen[o.key(written)] || !slices.Contains(step.changes, written)
		}
	}
	var need func(Resource)
	need = func(r Resource) {
		if r.Node == nil || seen[o.key(r)] {
			return
		}
		seen[o.key(r)] = true
		step := modelStep(o.snapshot, r.Node, variables)
		for _, read := range step.Reads {
			need(read)
		}
		if step.Implied = true; IsBuilt(r.Node) {
			steps = append(steps, step)
		}
	}
	for _, step := range listed {
		for _, read := range slices.Concat(step.Reads, step.changes) {
			need(read)
		}
	}
	return steps
}

// inside is the key of all that lies under a folder.
func inside(folder string) string { return folder + "\x00inside" }

// folders lists the folders that hold a path.
func folders(key string) (all []string) {
	for folder := path.Dir(key); folder != key; key, folder = folder, path.Dir(folder) {
		all = append(all, folder)
	}
	return all
}

func (o *orderer) order() {
	byName := map[string]int{}
	for i, step := range o.steps {
		if !step.Implied {
			byName[step.Name] = i
		}
		for _, written := range step.writes {
			key := o.key(written)
			o.writers[key] = append(o.writers[key], i)
			for _, folder := range folders(key) {
				o.writers[inside(folder)] = append(o.writers[inside(folder)], i)
			}
		}
	}
	for i, step := range o.steps {
		o.orderByResources(i, step)
		for _, other := range step.after {
			if at, inJob := byName[other.Text]; inJob {
				step.After = append(step.After, at)
			}
		}
		for _, other := range step.before {
			if at, inJob := byName[other.Text]; inJob {
				o.steps[at].After = append(o.steps[at].After, i)
			}
		}
	}
	for i, step := range o.steps {
		if step.Model == nil && step.writes != nil {
			o.breakFeedback(i)
		}
	}
	for _, step := range o.steps {
		step.After = slices.Compact(slices.Sorted(slices.Values(append(step.After, step.Inputs...))))
	}
}

func (o *orderer) orderByResources(index int, step *Step) {
	seen := map[*snapshot.Node]bool{}
	var read func(Resource)
	read = func(r Resource) {
		key := o.key(r)
		step.Inputs = append(step.Inputs, o.writers[key]...)
		if r.Path != "" {
			step.Inputs = append(step.Inputs, o.writers[inside(key)]...)
			for _, folder := range folders(key) {
				step.Inputs = append(step.Inputs, o.writers[folder]...)
			}
		} else if r.Node != nil && !IsBuilt(r.Node) && !seen[r.Node] {
			seen[r.Node] = true
			for _, parent := range o.snapshot.Lookup(r.Node.Parents) {
				read(ResourceOf(parent))
			}
		}
	}
	for _, r := range step.Reads {
		read(r)
	}
	for _, changed := range step.changes {
		for _, writer := range o.writers[o.key(changed)] {
			if !slices.Contains(o.steps[writer].changes, changed) {
				step.Inputs = append(step.Inputs, writer)
			}
		}
	}
	step.Inputs = slices.DeleteFunc(step.Inputs, func(writer int) bool { return writer == index })
	for _, written := range step.writes {
		if written.IsTable() {
			schema := written.Table
			schema.Identifier = ""
			step.After = append(step.After, o.writers[o.key(Resource{Table: schema})]...)
		}
	}
}

// breakFeedback lets a step write a table from models that read this very table, as a merge of what is new does:
// those models don't wait for it.
func (o *orderer) breakFeedback(writer int) {
	if !o.steps[writer].writes[0].IsTable() {
		return
	}
	seen := map[int]bool{}
	for pending := slices.Clone(o.steps[writer].Inputs); len(pending) > 0; pending = pending[1:] {
		if step := o.steps[pending[0]]; step.Model != nil && !seen[pending[0]] {
			seen[pending[0]] = true
			step.Inputs = slices.DeleteFunc(step.Inputs, func(input int) bool { return input == writer })
			pending = append(pending, step.Inputs...)
		}
	}
}
