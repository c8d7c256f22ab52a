package asset

import "github.com/satchel/satchel/formats"

// Data is a file as it is. Any file loads as Data, and one that is not
// recognised loads as nothing else.
type Data struct{ Bytes []byte }

// Text returns the file as UTF-8, without its byte-order mark.
func (d *Data) Text() string { return string(formats.Text(d.Bytes)) }

func init() {
	Register(Decoder[Data]{
		Type:   formats.Data,
		Decode: func(data []byte, _ *Context) (*Data, error) { return &Data{Bytes: data}, nil },
	})
}
