package formats

// Item is an entry on its way into a container.
type Item struct {
	Entry
	// Read returns the bytes that Entry describes, cooked if Entry.Cooked.
	// It may be called from any goroutine, and more than once.
	Read func() ([]byte, error)
}

// WriteOptions are what every container's writer takes. Each has the form
//
//	func Write(path string, items []formats.Item, o formats.WriteOptions) error
//
// and creates path, with any companion files beside it. The same input gives the same bytes.
type WriteOptions struct {
	Name   string // the package's name, where the format has one
	Base   uint64 // makes the output a patch; see About.Base
	Raw    bool   // keep every source byte: cook nothing
	Lossy  bool   // drop, with a warning, what the format cannot hold, rather than refuse
	Limits Limits
	// Previous is the path of an earlier output, whose work a writer may reuse for items
	// with the same content. It need not exist, and never changes the result.
	Previous string

	Warn     func(error)   // may be nil; may be called from any goroutine
	Progress func(e Entry) // once for each item written; may be nil; from any goroutine
}
