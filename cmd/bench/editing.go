package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"runnel/analysis/text"
	"runnel/cmd/bench/generate"
	"runnel/lsp/lsptest"
)

func init() {
	suites["typing"] = typing
	suites["editing"] = editing
}

// editor is a running server with a generated project.
type editor struct {
	*lsptest.Client
	*generate.Project
	server *exec.Cmd
	// firstAnswer is the time from starting the server to the diagnostics and a hover of the last model.
	firstAnswer time.Duration
}

func (b *bench) edit(ctx context.Context, spec generate.Spec) (*editor, error) {
	dir, project, err := b.generate(spec)
	if err != nil {
		return nil, err
	}
	// The files are on disk now, and the server's peak memory would be counted from the size of this process.
	project.Files = nil
	e := &editor{Project: project, server: exec.CommandContext(ctx, b.runnel, "lsp")}
	forgetOwnPeak()
	started := time.Now()
	if e.Client, err = lsptest.Exec(ctx, e.server, lsptest.Options{Root: dir}); err != nil {
		return nil, err
	}
	last := project.Models[len(project.Models)-1].Path
	if err := e.Open(ctx, last); err != nil {
		return nil, err
	}
	_, err = e.AwaitDiagnostics(ctx, last)
	err = errors.Join(err, e.Call(ctx, "textDocument/hover", e.At(last, strings.Index(e.Text(last), "base.id")+len("base.")), nil))
	e.firstAnswer = time.Since(started)
	return e, errors.Join(err, e.Settle(ctx, last))
}

// stop ends the server and returns its peak memory.
func (e *editor) stop(ctx context.Context) (int64, error) {
	if err := e.Close(ctx); err != nil {
		return 0, err
	}
	return peakMemory(e.server.ProcessState), nil
}

// replace returns the time from sending one change of text to that version's diagnostics.
func (e *editor) replace(ctx context.Context, file string, span text.Span, typed string) (time.Duration, error) {
	if err := e.Replace(ctx, file, span, typed); err != nil {
		return 0, err
	}
	_, err := e.AwaitDiagnostics(ctx, file)
	return time.Since(e.LastTyped), err
}

// typeAndUndo types a text after a mark, key by key, and takes it away again. It returns each key's time.
func (e *editor) typeAndUndo(ctx context.Context, file, mark, typed string) ([]time.Duration, error) {
	if err := errors.Join(e.Open(ctx, file), e.Settle(ctx, file)); err != nil {
		return nil, err
	}
	at := strings.Index(e.Text(file), mark) + len(mark)
	var times []time.Duration
	for i := range len(typed) {
		took, err := e.replace(ctx, file, text.SpanOf(at+i, at+i), typed[i:i+1])
		if err != nil {
			return nil, err
		}
		times = append(times, took)
	}
	_, err := e.replace(ctx, file, text.SpanOf(at, at+len(typed)), "")
	return times, errors.Join(err, e.CloseFile(ctx, file), e.Settle(ctx, file))
}

// typeInModels adds a column to random models, which passes through broken SQL and changes what they return.
func (e *editor) typeInModels(ctx context.Context, keystrokes int) ([]time.Duration, error) {
	random := rand.New(rand.NewPCG(1, 0))
	var times []time.Duration
	for len(times) < keystrokes {
		model := e.Models[random.IntN(len(e.Models))]
		more, err := e.typeAndUndo(ctx, model.Path, "        base.id,", " coalesce(base.id, 0) + 1 as next_id,")
		if err != nil {
			return nil, err
		}
		times = append(times, more...)
	}
	return times, nil
}

// typing times keystrokes through stdio, each sent as soon as the one before is answered.
func typing(ctx context.Context, b *bench) error {
	table("Keystroke to diagnostics", "Models", "Binary", "Median", "p95", "p95 in YAML", "First answer after start", "Peak memory", "After 10,000 edits")
	for _, size := range b.sizes {
		for _, v := range b.versions() {
			if err := v.timeTyping(ctx, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v version) timeTyping(ctx context.Context, size int) error {
	var peaks [2]int64
	var inSQL, inYAML []time.Duration
	var firstAnswer time.Duration
	for i, keystrokes := range []int{0, 10000} {
		e, err := v.edit(ctx, generate.Spec{Models: size})
		if err != nil {
			return err
		}
		if inSQL, err = e.typeInModels(ctx, keystrokes); err == nil && keystrokes > 0 {
			inYAML, err = e.typeAndUndo(ctx, path.Dir(e.Models[size/2].Path)+"/schema.yml", "description: One row", strings.Repeat(" and so on", 10))
		}
		if err != nil {
			return err
		}
		if peaks[i], err = e.stop(ctx); err != nil {
			return err
		}
		firstAnswer = e.firstAnswer
	}
	row(size, v.name, percentile(inSQL, 50), percentile(inSQL, 95), percentile(inYAML, 95), firstAnswer, megabytes(peaks[0]), megabytes(peaks[1]))
	return nil
}

// farChange is an edit that reaches many models. It gives the time of each keystroke, and of all that follows from one.
type farChange struct {
	name   string
	spec   generate.Spec
	change func(context.Context, *editor) (own []time.Duration, all time.Duration, err error)
}

// editing times the changes that reach far. Those whose keystrokes should not depend on the project's size are timed at each.
func editing(ctx context.Context, b *bench) error {
	largest := b.sizes[len(b.sizes)-1]
	changes := []farChange{
		{"A column with 1,000 models downstream", generate.Spec{Models: 1001, Shape: generate.FanOut}, renameHubColumn},
		{fmt.Sprintf("A branch switch, 500 of %d models", largest), generate.Spec{Models: largest}, switchBranch},
		{fmt.Sprintf("One YAML file for %d models", largest), generate.Spec{Models: largest, Shape: generate.OneYAML}, changeOnlyYAML},
	}
	for _, size := range b.sizes {
		changes = append(changes,
			farChange{fmt.Sprintf("A macro that %d models call", size), generate.Spec{Models: size}, changeSharedMacro},
			farChange{fmt.Sprintf("A docs block among %d models", size), generate.Spec{Models: size}, changeDocsBlock})
	}
	table("Edits that reach far", "Change", "Binary", "The edited file, median / p95", "Everything")
	for _, c := range changes {
		for _, v := range b.versions() {
			e, err := v.edit(ctx, c.spec)
			if err != nil {
				return err
			}
			own, all, err := c.change(ctx, e)
			if _, stopErr := e.stop(ctx); err != nil || stopErr != nil {
				return errors.Join(err, stopErr)
			}
			row(c.name, v.name, medianAndP95(own), all)
		}
	}
	return nil
}

// farReaching types keys in quick succession, then one more that is left to reach everything.
func (e *editor) farReaching(ctx context.Context, file, mark, keys string) (own []time.Duration, all time.Duration, err error) {
	times, err := e.typeAndUndo(ctx, file, mark, keys)
	if err != nil {
		return nil, 0, err
	}
	at, started := strings.Index(e.Text(file), mark)+len(mark), time.Now()
	err = errors.Join(e.Replace(ctx, file, text.SpanOf(at, at), keys[:1]), e.Settle(ctx, file))
	return times, time.Since(started), err
}

func renameHubColumn(ctx context.Context, e *editor) (own []time.Duration, all time.Duration, err error) {
	hub := e.Models[0]
	return e.farReaching(ctx, hub.Path, " as "+hub.Columns[5].Name, strings.Repeat("x", 40))
}

func changeSharedMacro(ctx context.Context, e *editor) (own []time.Duration, all time.Duration, err error) {
	return e.farReaching(ctx, generate.MacroFile, "round(", strings.Repeat(" ", 40))
}

func changeDocsBlock(ctx context.Context, e *editor) (own []time.Duration, all time.Duration, err error) {
	const file = "models/docs.md"
	if err := os.WriteFile(filepath.Join(e.Root, file), []byte("{% docs fee %}A fee.{% enddocs %}\n"), 0o644); err != nil {
		return nil, 0, err
	}
	own, all, err = e.farReaching(ctx, file, "A fee", strings.Repeat("s", 40))
	return own, all, errors.Join(err, os.Remove(filepath.Join(e.Root, file)))
}

func changeOnlyYAML(ctx context.Context, e *editor) (own []time.Duration, all time.Duration, err error) {
	return e.farReaching(ctx, "models/schema.yml", "description: One row", strings.Repeat("s", 40))
}

// switchBranch rewrites 500 models as git does, with a wrong column in each, and waits until all are reported.
func switchBranch(ctx context.Context, e *editor) (own []time.Duration, all time.Duration, err error) {
	closed := e.Models[:len(e.Models)-1] // The last is open, so its file is not looked at.
	changed := min(500, len(closed))
	rewrite := func(old, replacement string) error {
		for i := range changed {
			file := filepath.Join(e.Root, closed[i*len(closed)/changed].Path)
			content, err := os.ReadFile(file)
			if err := errors.Join(err, os.Remove(file), os.WriteFile(file, []byte(strings.Replace(string(content), old, replacement, 1)), 0o644)); err != nil {
				return err
			}
		}
		return nil
	}
	started := time.Now()
	err = errors.Join(rewrite("where id is", "where idd is"), e.Await(ctx, func(heard *lsptest.Heard) bool {
		reported := 0
		for _, published := range heard.Diagnostics {
			reported += min(len(published.Diagnostics), 1)
		}
		return reported >= changed
	}))
	all = time.Since(started)
	return nil, all, errors.Join(err, rewrite("where idd is", "where id is"))
}
