package render

// Sources gives the text of each macro that a call of this name may reach, in any package, directly or by dispatch.
func (m *Macros) Sources(name string) (sources []string) {
	for _, prefix := range append([]string{""}, m.prefixes...) {
		for _, macro := range m.Named(prefix + name) {
			sources = append(sources, macro.Source)
		}
	}
	return sources
}
