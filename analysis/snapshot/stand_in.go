package snapshot

// StandIn puts a file in the place of the one at its path, and leaves the indexes as they are.
// The real file must be put back in the same way before SetFile replaces it.
func (d *Draft) StandIn(file *File) {
	d.words = d.words.after(file.Path)
	d.files.set(file.Path, file)
}

// TakeLinesFrom spares a new file the indexing of the lines that it shares with an earlier version.
func (f *File) TakeLinesFrom(earlier *File) {
	f.linesOnce.Do(func() { f.lines = earlier.Lines().Edited(f.Content) })
}
