package lsp

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"reflect"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"runnel/analysis/project"
	"runnel/analysis/yamldoc"
)

const section = "runnel"

// readSettings tells the user about settings of the wrong shape, and keeps the rest.
func readSettings[T any](s *server, raw []byte) (settings T, understood bool) {
	// Lua writes an empty table as a list.
	if len(raw) == 0 || string(raw) == "[]" {
		return settings, true
	}
	err := json.Unmarshal(raw, &settings)
	if err != nil {
		s.tell(protocol.MessageTypeError, "Runnel can't read some of its settings: %v", err)
	}
	return settings, err == nil
}

func isGiven(raw []byte) bool { return len(raw) > 0 && string(raw) != "null" }

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	pushed, _ := readSettings[map[string]json.RawMessage](s, params.Settings)
	settings, _ := readSettings[Settings](s, pushed[section])
	if isGiven(pushed[section]) {
		s.mu.Lock()
		s.settings = settings
		s.mu.Unlock()
	}
	for _, p := range s.loaded() {
		if isGiven(pushed[section]) {
			p.configure(settings)
		}
		p.pullSettings()
	}
}

// pullSettings asks for the settings of the project's own folder, which may differ from those that the editor pushes.
func (p *served) pullSettings() {
	if !p.editor.Can.Workspace.Configuration {
		return
	}
	pull := p.pulls.Add(1)
	p.background("settings", func() {
		var answers []protocol.LSPAny
		item := protocol.ConfigurationItem{ScopeURI: new(uri.File(p.root)), Section: new(section)}
		err := p.ask(p.ctx, protocol.MethodWorkspaceConfiguration, &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{item}}, &answers)
		if err == nil && len(answers) == 1 && isGiven(answers[0]) && pull == p.pulls.Load() {
			settings, _ := readSettings[Settings](p.server, answers[0])
			p.configure(settings)
		}
	})
}

// configure loads the project again only when its options differ.
func (p *served) configure(settings Settings) {
	p.mu.Lock()
	defer p.mu.Unlock()
	options := p.options(settings)
	if !reflect.DeepEqual(options, p.options(p.settings)) {
		p.workspace.Configure(options)
	}
	p.settings = settings
}

func (p *served) options(settings Settings) project.Options {
	options := p.Options
	options.Target = cmp.Or(settings.Target, options.Target)
	options.Profile = cmp.Or(settings.Profile, options.Profile)
	options.Dialect = cmp.Or(settings.Dialect, options.Dialect)
	if dir := settings.ProfilesDir; filepath.IsAbs(dir) {
		options.ProfilesDir = dir
	} else if dir != "" {
		options.ProfilesDir = filepath.Join(p.root, dir)
	}
	// JSON is YAML, whose reader keeps the order of keys and tells whole numbers from others.
	vars, _ := yamldoc.Parse(section, string(settings.Vars))
	for _, entry := range vars.Map() {
		options.Vars = options.Vars.With(entry.Key, entry.Value)
	}
	return options
}
