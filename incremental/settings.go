package incremental

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/joho/godotenv"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/reader/layouts"
	"runnel/analysis/text"
)

// ErrNoProject says that a folder has no project file.
var ErrNoProject = errors.New("no project found")

// FindRoot returns the nearest project folder at or above a path.
func FindRoot(start string) (root string, found bool) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return "", false
	}
	for {
		if IsRoot(dir) {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// IsRoot reports whether a folder, given by its absolute path, holds a project.
func IsRoot(dir string) bool {
	_, isProject := layoutOf(files{store: disk{dir}})
	return isProject
}

// FindOwner is FindRoot, except that an installed package belongs to the project that installed it.
func FindOwner(start string) (root string, found bool) {
	root, found = FindRoot(start)
	if !found || filepath.Dir(root) == root {
		return root, found
	}
	outer, isNested := FindRoot(filepath.Dir(root))
	if isNested && slices.Contains(disk{outer}.packageFolders(), disk{outer}.relative(filepath.Dir(root))) {
		return FindOwner(outer)
	}
	return root, true
}

// packageFolders asks the layout of the project on a disk where its packages are installed.
func (d disk) packageFolders() []string {
	from := files{store: d}
	layout, _ := layoutOf(from)
	if layout.PackageFolders == nil {
		return nil
	}
	return layout.PackageFolders(from)
}

func layoutOf(from project.Files) (project.Layout, bool) {
	for _, layout := range layouts.All {
		if _, exists := from.Resolve(layout.Marker); exists {
			return layout, true
		}
	}
	return layouts.All[0], false
}

// withEnvironment fills in what the process knows, over the project's .env file.
// It also returns that file if it can't be read to its end.
func withEnvironment(options project.Options, from project.Files) (project.Options, []*project.File) {
	const envFile = ".env"
	if options.Home == "" {
		options.Home, _ = os.UserHomeDir()
	}
	content, readErr := from.Read(envFile)
	env, parseErr := godotenv.Unmarshal(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content))
	var faulty []*project.File
	// A folder of that name is a Python environment. The parser's error is not shown, as it quotes the file's secrets.
	if parseErr != nil || readErr != nil && !isAbsent(readErr) && !errors.Is(readErr, errNotRegular) {
		faulty = append(faulty, &project.File{Path: envFile, Diagnostics: []diag.Diagnostic{
			diag.Warningf(diag.UnreadableFile, text.Location{File: envFile}, "Reading %s stopped at variable number %d", envFile, len(env)+1).
				WithHelp("Write each line as NAME=value, close every quote, and save the file as UTF-8."),
		}})
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	maps.Copy(env, options.Env)
	options.Env = env
	if options.ForPublishing {
		options = options.Withholding()
	}
	return options, faulty
}

// question is one thing that a reader asked about the disk while it opened the project.
type question struct {
	verb verb
	path string
}

type verb uint8

const (
	reading verb = iota
	listing
	resolving
)

// questioner is project.Files that remembers its answers. The project is opened again only when one of them changes.
type questioner struct {
	files
	local disk
	// watch is told of a folder before anything in it is read.
	watch func(dir string)

	mutex   sync.Mutex
	answers map[question]uint64
}

var answerSeed = maphash.MakeSeed()

func digest(answer, outcome any) uint64 {
	return maphash.String(answerSeed, fmt.Sprint(answer, outcome))
}

// ask spells the path as watchers and editors do, even if the reader gave an absolute one.
func (q *questioner) ask(verb verb, file string) question {
	asked := question{verb, q.local.relative(q.local.absolute(file))}
	if verb == listing {
		q.watch(asked.path)
	} else {
		q.watch(path.Dir(asked.path))
	}
	return asked
}

func (q *questioner) remember(asked question, answer, outcome any) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.answers[asked] = digest(answer, outcome)
}

func (q *questioner) Read(file string) (string, error) {
	asked := q.ask(reading, file)
	content, err := q.files.Read(asked.path)
	if isAbsent(err) {
		// The disk and a git revision say so in other words.
		q.remember(asked, content, fs.ErrNotExist)
	} else {
		q.remember(asked, content, err)
	}
	return content, err
}

func (q *questioner) Folders(dir string) []string {
	asked := q.ask(listing, dir)
	names := q.files.Folders(asked.path)
	q.remember(asked, names, nil)
	return names
}

func (q *questioner) Resolve(file string) (string, bool) {
	asked := q.ask(resolving, file)
	resolved, exists := q.files.Resolve(asked.path)
	q.remember(asked, resolved, exists)
	return resolved, exists
}

// outdated reports whether a change at one of the paths gives any question another answer.
func (q *questioner) outdated(now files, changed set[string]) bool {
	again := &questioner{files: now, local: q.local, watch: q.watch, answers: map[question]uint64{}}
	for asked, answer := range q.answers {
		if !asked.concerns(changed) {
			continue
		}
		switch asked.verb {
		case reading:
			_, _ = again.Read(asked.path)
		case listing:
			again.Folders(asked.path)
		case resolving:
			again.Resolve(asked.path)
		}
		if again.answers[asked] != answer {
			return true
		}
	}
	return false
}

func (q question) concerns(changed set[string]) bool {
	for file := range changed {
		if within(q.path, file) || file == "." || q.verb == listing && path.Dir(file) == q.path {
			return true
		}
	}
	return false
}

func (q *questioner) wasRead(file string) bool {
	_, asked := q.answers[question{reading, file}]
	return asked
}
