package fres

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/satchel/satchel/formats"
	"github.com/satchel/satchel/platform"
)

// scan reads a descriptor as tools write them, several times as fast as
// encoding/json, which matters for a batch of thousands of resources. It gives
// up on anything else, such as a comment, an escape or an unknown field.
func scan(text string) (d *Descriptor, ok bool) {
	d, s := &Descriptor{}, &scanner{text: text}
	for range s.items('{', '}') {
		switch s.name() {
		case "DataFilePath":
			d.DataFilePath = s.string()
		case "DataFileType":
			d.DataFileType = FileType(s.number(math.MaxInt32))
		case "DataFileSize":
			d.DataFileSize = s.number(math.MaxUint64)
		case "DataFileHash":
			d.DataFileHash = s.number(math.MaxUint64)
		case "UncompressedFileSize":
			d.UncompressedFileSize = s.number(math.MaxUint64)
		case "BlockSize":
			d.BlockSize = s.number(math.MaxUint64)
		case "BlockCount":
			d.BlockCount = uint32(s.number(math.MaxUint32))
		case "ResourceCount":
			d.ResourceCount = uint32(s.number(math.MaxUint32))
		case "SatchelName":
			d.SatchelName = s.string()
		case "Resources":
			s.resources(d)
		default:
			s.fail()
		}
	}
	s.peek()
	return d, !s.failed && s.at == len(text) && utf8.ValidString(text)
}

func (s *scanner) resources(d *Descriptor) {
	if d.Resources != nil { // encoding/json would merge the two lists
		s.fail()
	}
	if s.null() {
		return
	}
	const shortest = len(`{"ResourceKey":"a"},`)
	d.Resources = make([]Resource, 0, min(uint64(d.ResourceCount), uint64(len(s.text)/shortest)))
	for range s.items('[', ']') {
		d.Resources = append(d.Resources, Resource{})
		s.resource(&d.Resources[len(d.Resources)-1])
	}
}

func (s *scanner) resource(r *Resource) {
	for range s.items('{', '}') {
		switch s.name() {
		case "ResourceKey":
			r.ResourceKey = s.string()
		case "ResourceType":
			r.ResourceType = formats.Type(s.number(math.MaxUint8))
		case "PlatformFlags":
			r.PlatformFlags = platform.Flags(s.number(math.MaxUint32))
		case "ImportFlags":
			if !s.null() {
				r.ImportFlags = formats.Flags(s.string())
			}
		case "DataOffset":
			r.DataOffset = s.number(math.MaxUint64)
		case "DataSize":
			r.DataSize = s.number(math.MaxUint64)
		case "DependencyCount":
			r.DependencyCount = uint32(s.number(math.MaxUint32))
		case "Dependencies":
			r.Dependencies = s.strings()
		case "Satchel":
			r.Satchel = s.extra(cmp.Or(r.Satchel, &Extra{}))
		default:
			s.fail()
		}
	}
}

func (s *scanner) extra(x *Extra) *Extra {
	for range s.items('{', '}') {
		switch s.name() {
		case "Path":
			x.Path = s.string()
		case "Locale":
			x.Locale = s.string()
		case "Tags":
			x.Tags = s.strings()
		case "MIME":
			x.MIME = s.string()
		default:
			s.fail()
		}
	}
	return x
}

// scanner is at the end of its text once it has failed.
type scanner struct {
	text   string
	at     int
	failed bool
}

func (s *scanner) fail() { s.at, s.failed = len(s.text), true }

// peek skips white space, and returns the next byte or 0.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(c byte) {
	if !s.take(c) {
		s.fail()
	}
}

// items yields at the start of each member or element.
func (s *scanner) items(open, end byte) func(func() bool) {
	return func(yield func() bool) {
		if s.expect(open); s.take(end) {
			return
		}
		for !s.failed && yield() && s.take(',') {
			continue
		}
		s.expect(end)
	}
}

func (s *scanner) null() bool {
	if s.peek() != 'n' || !strings.HasPrefix(s.text[s.at:], "null") {
		return false
	}
	s.at += len("null")
	return true
}

func (s *scanner) name() string {
	name := s.string()
	s.expect(':')
	return name
}

func (s *scanner) string() string {
	s.expect('"')
	rest := s.text[s.at:]
	for i := 0; i < len(rest) && rest[i] >= ' ' && rest[i] != '\\'; i++ {
		if rest[i] == '"' {
			s.at += i + 1
			return rest[:i]
		}
	}
	s.fail()
	return ""
}

func (s *scanner) strings() []string {
	if s.null() {
		return nil
	}
	list := []string{}
	for range s.items('[', ']') {
		list = append(list, s.string())
	}
	return list
}

func (s *scanner) number(most uint64) uint64 {
	first, start := s.peek(), s.at
	for s.at < len(s.text) && s.text[s.at]-'0' <= 9 {
		s.at++
	}
	n, err := strconv.ParseUint(s.text[start:s.at], 10, 64)
	if err != nil || n > most || first == '0' && s.at > start+1 {
		s.fail()
	}
	return n
}
