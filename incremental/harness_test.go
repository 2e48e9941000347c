package incremental

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"runnel/analysis/diag"
	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
)

// session is a workspace with an editor that remembers what it was last told of each file.
type session struct {
	*Workspace
	t       *testing.T
	root    string
	options project.Options
	version int32

	mutex sync.Mutex
	shown map[string][]diag.Diagnostic
	// versions are those of the files when they were last shown.
	versions map[string]int32
	work     map[string]int
	updated  chan struct{}
}

func openSession(t *testing.T, content map[string]string) *session {
	s := &session{
		t: t, root: canonical(t.TempDir()), options: project.Options{Home: t.TempDir()},
		shown: map[string][]diag.Diagnostic{}, versions: map[string]int32{}, work: map[string]int{}, updated: make(chan struct{}, 1),
	}
	for path, text := range content {
		s.write(path, text)
	}
	s.Workspace = Open(s.root, s.options, s.receive)
	t.Cleanup(s.Stop)
	return s
}

func (s *session) receive(update Update) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, path := range update.Paths {
		s.shown[path] = lint.File(update.Snapshot, path)
		s.versions[path] = orEmpty(update.Snapshot.File(path)).Version
	}
	for phase, count := range countsOf(update.Snapshot) {
		s.work[phase] += count
	}
	s.work["showing"] += len(update.Paths)
	select {
	case s.updated <- struct{}{}:
	default:
	}
}

// countsOf says how many files or nodes each phase handled to make a snapshot.
func countsOf(s *snapshot.Snapshot) map[string]int {
	counts := map[string]int{}
	for _, phase := range s.Stats {
		counts[phase.Name] = phase.Count
	}
	return counts
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) onDisk(path string) string { return filepath.Join(s.root, path) }

func (s *session) write(path, content string) {
	s.must(os.MkdirAll(filepath.Dir(s.onDisk(path)), 0o755))
	s.must(os.WriteFile(s.onDisk(path), []byte(content), 0o644))
}

func (s *session) edit(path, content string) {
	s.version++
	s.Edit(path, content, s.version)
}

func (s *session) settle() *snapshot.Snapshot {
	settled, err := s.Snapshot(s.t.Context())
	s.must(err)
	return settled
}

// workOf counts the files or nodes that each phase handled because of a change.
func (s *session) workOf(change func()) map[string]int {
	s.settle()
	s.mutex.Lock()
	s.work = map[string]int{}
	s.mutex.Unlock()
	change()
	s.settle()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.work
}

func (s *session) onScreen() []diag.Diagnostic {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var all []diag.Diagnostic
	for _, list := range s.shown {
		all = append(all, list...)
	}
	return diag.Normalize(all)
}

// await waits for the watcher to bring the editor's screen to a state, given as "file: message" lines.
func (s *session) await(want ...string) {
	s.t.Helper()
	for {
		var got []string
		for _, d := range s.onScreen() {
			got = append(got, d.File+": "+d.Message)
		}
		if slices.Equal(got, want) {
			return
		}
		select {
		case <-s.updated:
		case <-time.After(time.Minute):
			s.t.Fatalf("the screen stays at %q, want %q", got, want)
		}
	}
}

// awaitVersion waits for the diagnostics of the last edit, which was to a file, and asks for nothing.
func (s *session) awaitVersion(path string) {
	for {
		s.mutex.Lock()
		shown := s.versions[path]
		s.mutex.Unlock()
		if shown == s.version {
			return
		}
		<-s.updated
	}
}

// requireEqualsCold compares the workspace, and what its editor was told, with a compiler that starts from nothing.
func (s *session) requireEqualsCold(buffers map[string]buffer, history []string) {
	s.t.Helper()
	live := s.settle()
	c, _ := newCompiler(s.root, files{disk{s.root}, buffers}, s.options, func(string) {})
	c.settle(s.t.Context())
	cold := c.draft.Freeze()
	if difference := cmp.Diff(dump(cold), dump(live)); difference != "" {
		s.t.Fatalf("after %s\nthe live snapshot differs (-cold +live):\n%s", strings.Join(history, "\n"), difference)
	}
	if difference := cmp.Diff(describe(lint.All(cold)), describe(s.onScreen())); difference != "" {
		s.t.Fatalf("after %s\nthe editor shows other diagnostics (-cold +shown):\n%s", strings.Join(history, "\n"), difference)
	}
}

func describe(diagnostics []diag.Diagnostic) []string {
	var lines []string
	for _, d := range diagnostics {
		lines = append(lines, fmt.Sprint(d))
	}
	return lines
}

func dump(s *snapshot.Snapshot) []string {
	lines := append(describe(lint.All(s)), fmt.Sprint(s.Summary()))
	for file := range s.AllFiles() {
		lines = append(lines, fmt.Sprint(file.Path, file.Nodes, file.Open, len(file.Content)))
	}
	for node := range s.All() {
		var referrers []project.ID
		for _, referrer := range s.Referrers(node) {
			referrers = append(referrers, referrer.ID)
		}
		for _, reader := range s.ReadersByName(node) {
			lines = append(lines, fmt.Sprint(reader.ID, " names ", node.ID))
		}
		for _, id := range node.Lineage.HardCoded {
			lines = append(lines, fmt.Sprint(node.ID, " reads ", s.Origin(id).ID, s.Origin(id).Location))
		}
		signature := *node.Signature
		signature.Rows = nil // It would print as an address.
		lines = append(lines, fmt.Sprint(node.ID, " ", s.PublicID(node), node.Enabled, node.Config(), node.Relation(), *node.Properties,
			node.Parents, node.Cycle, slices.Sorted(slices.Values(s.Children(node.ID))), referrers,
			signature, *node.Signature.Facts(), node.Joins, node.Lineage, node.Places, node.Parsed, node.Unresolved))
	}
	slices.Sort(lines)
	return lines
}
