package loader

// Watch does nothing in a browser, which has no files to watch.
func (m *Manager) Watch() error { return nil }

func (m *Manager) watchMounts() {}
