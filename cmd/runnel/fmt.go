package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"runnel/analysis/format"
	"runnel/analysis/parallel"
	"runnel/analysis/project"
	"runnel/analysis/report"
	"runnel/analysis/text"
	"runnel/incremental"
)

func init() { register(newFormatCommand) }

// formatRun is one use of `runnel fmt`.
type formatRun struct {
	cmd         *cobra.Command
	options     project.Options
	check, diff bool
	lineLength  uint
	// formatters and roots have one for each folder that has been asked about.
	roots      map[string]string
	formatters map[string]*incremental.Formatter
	files      []*formattedFile
	listed     map[string]bool
}

// formattedFile is a file and what became of it.
type formattedFile struct {
	path      string
	formatter *incremental.Formatter
	changed   bool
	diff      []byte
	// skipped says why it can't be formatted, and failed why it could not be read or written.
	skipped, failed error
}

func newFormatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fmt [PATH...]",
		Short: "Format SQL files in place",
		Long: `Formats the project's SQL files, or the files and folders given, in the style of sqlfmt. The path - formats stdin to stdout.

A file that can't be formatted safely is named and left as it is. That does not change the exit status.`,
		Example: `  runnel fmt
  runnel fmt --check models/marts
  echo 'SELECT 1' | runnel fmt -`,
	}
	flags := addProjectFlags(cmd)
	r := &formatRun{cmd: cmd, formatters: map[string]*incremental.Formatter{}, roots: map[string]string{}, listed: map[string]bool{}}
	cmd.Flags().BoolVar(&r.check, "check", false, "write nothing, and fail if a file would change")
	cmd.Flags().BoolVar(&r.diff, "diff", false, "as --check, and print the changes")
	cmd.Flags().UintVarP(&r.lineLength, "line-length", "l", 0, "most `characters` on a line (default: the project's, or 88)")
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if r.options, err = flags.checked(); err != nil {
			return err
		}
		if slices.Contains(paths, "-") {
			return r.formatStdin(paths)
		}
		if err := r.listFiles(paths); err != nil {
			return err
		}
		err = parallel.EachOn(cmd.Context(), r.filesAtOnce(), len(r.files), func(i int) error {
			r.files[i].failed = r.formatFile(r.files[i])
			return nil
		})
		return cmp.Or(err, r.report())
	}
	return cmd
}

func (r *formatRun) writes() bool { return !r.check && !r.diff }

func (r *formatRun) filesAtOnce() int {
	if !r.writes() {
		return runtime.GOMAXPROCS(0)
	}
	return 32 // Most of the time goes in waiting for the disk to confirm each write.
}

// formatterFor is that of the project around a folder, or of the folder alone.
func (r *formatRun) formatterFor(folder string) (f *incremental.Formatter, err error) {
	if f = r.formatters[folder]; f != nil {
		return f, nil
	}
	if root := r.rootOf(folder); root != "" && root != folder {
		f, err = r.formatterFor(root)
	} else if f, err = incremental.OpenFormatter(r.cmd.Context(), folder, r.options); err == nil {
		f.LineLength = cmp.Or(int(r.lineLength), f.LineLength)
		if f.Declined != "" {
			warnf(r.cmd, "%s is not formatted: %s", shownPath(folder), f.Declined)
		}
	}
	r.formatters[folder] = f
	return f, err
}

// rootOf is incremental.FindRoot that looks at no folder twice. It gives "" outside a project.
func (r *formatRun) rootOf(folder string) string {
	root, isKnown := r.roots[folder]
	if isKnown {
		return root
	}
	if parent := filepath.Dir(folder); incremental.IsRoot(folder) {
		root = folder
	} else if parent != folder {
		root = r.rootOf(parent)
	}
	r.roots[folder] = root
	return root
}

func (r *formatRun) listFiles(paths []string) error {
	if len(paths) > 0 {
		for _, path := range paths {
			if err := r.listPath(path); err != nil {
				return err
			}
		}
		return nil
	}
	root, err := findRoot(r.cmd)
	if err != nil {
		return err
	}
	f, err := r.formatterFor(root)
	if err != nil {
		return err
	}
	for _, file := range f.OwnFiles() {
		r.add(file, f)
	}
	return nil
}

// listPath adds a file, or the SQL files in a folder less those that tools put there.
func (r *formatRun) listPath(given string) error {
	start, err := filepath.Abs(given)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil {
		return usagef("%s is no file or folder", given)
	}
	return filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != start && (entry.Name()[0] == '.' || isInstalled(path)):
			return fs.SkipDir
		case isInstalled(path):
		case entry.Type().IsRegular() && incremental.IsSQLFile(path):
			f, err := r.formatterFor(filepath.Dir(path))
			if err == nil {
				r.add(path, f)
			}
			return err
		case path == start && !entry.IsDir():
			warnf(r.cmd, "skipped %s: it is not a SQL file", given)
		}
		return nil
	})
}

// isInstalled reports whether a path is in a folder that a package manager fills.
func isInstalled(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), incremental.IsInstalledCode)
}

func (r *formatRun) add(path string, f *incremental.Formatter) {
	if !r.listed[path] && f.Covers(path) {
		r.listed[path], r.files = true, append(r.files, &formattedFile{path: path, formatter: f})
	}
}

func (r *formatRun) formatFile(file *formattedFile) error {
	info, err := os.Lstat(file.path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		file.skipped = errors.New("it is a link; name it to format the file that it leads to")
		return nil
	case info.Size() > text.MaxFileSize:
		file.skipped = errTooLargeToFormat
		return nil
	}
	content, err := os.ReadFile(file.path)
	if err != nil {
		return err
	}
	formatted := r.format(file, string(content))
	const ownerWrites = 0o200
	switch {
	case !file.changed || !r.writes():
		return nil
	case info.Mode().Perm()&ownerWrites == 0:
		file.changed, file.skipped = false, errors.New("it is read-only")
		return nil
	}
	return atomic.WriteFile(file.path, strings.NewReader(formatted))
}

var errTooLargeToFormat = fmt.Errorf("it is larger than %d MiB", text.MaxFileSize>>20)

// format gives the content as it is when it has to be skipped, or is only checked.
func (r *formatRun) format(file *formattedFile, content string) string {
	if r.check && !r.diff {
		file.changed, file.skipped = format.WouldChange(content, file.formatter.Options())
		return content
	}
	formatted, err := format.Source(content, file.formatter.Options())
	if file.skipped = err; err != nil {
		return content
	}
	if file.changed = formatted != content; file.changed && r.diff {
		file.diff = diff.Diff(shownPath(file.path), []byte(content), shownPath(file.path), []byte(formatted))
	}
	return formatted
}

func (r *formatRun) formatStdin(paths []string) error {
	if len(paths) > 1 {
		return usagef("- can't be given with other paths")
	}
	folder, err := filepath.Abs(cmp.Or(r.cmd.Flag(projectDirFlag).Value.String(), "."))
	if err != nil {
		return err
	}
	file := &formattedFile{path: "stdin"}
	if file.formatter, err = r.formatterFor(folder); err != nil {
		return err
	}
	content, err := io.ReadAll(io.LimitReader(r.cmd.InOrStdin(), text.MaxFileSize+1))
	if len(content) > text.MaxFileSize {
		err = fmt.Errorf("stdin: %w", errTooLargeToFormat)
	}
	if err != nil {
		return err
	}
	formatted := string(content)
	if file.formatter.Declined == "" {
		formatted = r.format(file, formatted)
	}
	r.files = append(r.files, file)
	if !r.writes() {
		return r.report()
	}
	if file.skipped != nil {
		warnf(r.cmd, "skipped stdin: %v", file.skipped)
	}
	_, err = io.WriteString(r.cmd.OutOrStdout(), formatted)
	return err
}

// report lists the files that changed on stdout, and the rest of what happened on stderr.
func (r *formatRun) report() error {
	var out strings.Builder
	var failures []error
	changed, skipped := 0, 0
	for _, file := range r.files {
		switch {
		case file.failed != nil:
			failures = append(failures, file.failed)
		case file.skipped != nil:
			skipped++
			warnf(r.cmd, "skipped %s: %v", shownPath(file.path), file.skipped)
		case file.diff != nil:
			changed++
			out.Write(file.diff)
		case file.changed:
			changed++
			out.WriteString(report.Printable(shownPath(file.path)) + "\n")
		}
	}
	verb := "would change"
	if r.writes() {
		verb = "formatted"
	}
	failures = append(failures, printText(r.cmd, out.String()))
	fmt.Fprintf(r.cmd.ErrOrStderr(), "%d of %d files %s, %d skipped\n", changed, len(r.files), verb, skipped)
	if err := errors.Join(failures...); err != nil || r.writes() || changed == 0 {
		return err
	}
	return errReported
}

// shownPath is relative to the working folder when it is inside it.
func shownPath(path string) string {
	working, _ := os.Getwd()
	if relative, err := filepath.Rel(working, path); err == nil && filepath.IsLocal(relative) && relative != "." {
		return filepath.ToSlash(relative)
	}
	return path
}
