package render

// Overrides reports whether dbt would run the project's own version of one of its macros.
func (m *Macros) Overrides(name string) bool {
	root := m.project.Root()
	dispatched := m.Dispatch(root, "dbt", name)
	return m.Find(root, "", name) != nil || dispatched != nil && dispatched.Package != nil
}
