package snapshot

import (
	"slices"
	"sync"
	"sync/atomic"

	"runnel/analysis/text"
)

// wordIndex finds the files that may hold a word. The first search makes its list, which later snapshots share.
type wordIndex struct {
	list *wordList
	// changed are the paths that were written since the list was made.
	changed []string
}

// wordList has the files' filters side by side, which is several times quicker to go through than the files.
type wordList struct {
	once    sync.Once
	isMade  atomic.Bool
	paths   []string
	filters []text.WordFilter
}

// after gives the index to use once a file has changed.
func (w wordIndex) after(path string) wordIndex {
	switch {
	case w.list == nil || !w.list.isMade.Load() || len(w.changed) >= mostChanges:
		return wordIndex{list: &wordList{}}
	case slices.Contains(w.changed, path):
		return w
	}
	return wordIndex{w.list, append(slices.Clip(w.changed), path)}
}

// FilesThatMayHave lists, by path, all files that have a word in any case of its letters, and a few others.
func (s *Snapshot) FilesThatMayHave(word string) []*File {
	list := s.words.list
	if list == nil {
		return nil
	}
	list.once.Do(func() {
		for file := range s.AllFiles() {
			list.paths, list.filters = append(list.paths, file.Path), append(list.filters, file.wordFilter())
		}
		list.isMade.Store(true)
	})
	key, paths := text.KeyOf(word), slices.Clone(s.words.changed)
	for i, filter := range list.filters {
		if filter.MayHave(key) {
			paths = append(paths, list.paths[i])
		}
	}
	slices.Sort(paths)
	var files []*File
	for _, path := range slices.Compact(paths) {
		if file := s.File(path); file != nil {
			files = append(files, file)
		}
	}
	return files
}
