package fres

import "github.com/satchel/satchel/internal/vfs"

// Bridge returns a descriptor that fits two versions of a data file: the one
// that l has, and the one that the descriptor next was written for. No rename
// replaces two files at once, so a writer puts it in place first.
func (l *Library) Bridge(next []byte) ([]byte, error) {
	bridge := *l.Descriptor
	var err error
	if bridge.SatchelNext, err = Parse(next, l.files.Limits); err != nil {
		return nil, err
	}
	return bridge.Bytes(), nil
}

// crossBridge picks the side of a bridge that describes the data file.
func (l *Library) crossBridge() error {
	old := l.Descriptor
	if old.SatchelNext == nil {
		return nil
	}
	l.Descriptor = old.SatchelNext
	err := l.checkFile()
	if err != nil && vfs.Lasting(err) {
		l.Descriptor = old
		return nil
	}
	return err
}
