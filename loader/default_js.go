package loader

import (
	"errors"
	"syscall/js"
)

func defaultLocation() (string, error) {
	page := js.Global().Get("location")
	if page.IsUndefined() {
		return "", errors.New("there is no page for assets.bpkg to be beside")
	}
	return js.Global().Get("URL").New("assets.bpkg", page.Get("href")).Get("href").String(), nil
}
