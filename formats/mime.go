package formats

import (
	"cmp"
	"path"
	"strings"
)

// MIMEOf returns the MIME type that a file name's extension implies, or
// "application/octet-stream". Unlike the mime package's, it is the same on every machine.
func MIMEOf(name string) string {
	return cmp.Or(mimeTypes[strings.ToLower(path.Ext(name))], "application/octet-stream")
}

// mimeTypes must stay those of the Walgelijk engine, which picks a decoder by them.
var mimeTypes = map[string]string{
	".bmp": "image/bmp", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg", ".png": "image/png",
	".svg": "image/svg+xml", ".tif": "image/tiff", ".tiff": "image/tiff", ".webp": "image/webp",
	".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav", ".aif": "audio/x-aiff", ".m4a": "audio/m4a",
	".avi": "video/x-msvideo", ".mov": "video/quicktime", ".mp4": "video/mp4", ".mpg": "video/mpeg", ".webm": "video/webm",
	".csv": "text/csv", ".html": "text/html", ".json": "application/json", ".txt": "text/plain", ".xml": "text/xml",
	".cs": "text/plain", ".js": "application/x-javascript", ".frag": "application/glsl", ".vert": "application/glsl",
	".qoi": "image/qoi", ".qoa": "audio/qoa", ".opus": "audio/opus", ".fnt": "font/bmfont", ".wf": "font/walgelijk",
}
