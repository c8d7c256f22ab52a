package remote

import (
	"encoding/base64"
	"errors"
	"net/url"
	"path"
	"strings"
)

// IsURL reports whether location starts with http:// or https://.
func IsURL(location string) bool {
	scheme, _, ok := strings.Cut(location, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Redact returns a URL without the parts that may hold credentials: user, password, query and fragment.
func Redact(location string) string {
	a, err := parseAddress(location)
	if err != nil {
		return "(invalid URL)"
	}
	return a.name
}

// address is a URL with its secrets set apart.
type address struct {
	url           string // to request; without the user and password
	authorization string // from those
	query         string
	name          string // to show
	identity      string // to cache under
}

func parseAddress(location string) (address, error) {
	u, err := url.Parse(location)
	// An unescaped "/", "?" or "#" in a password makes the user look like a host, and the rest like a path.
	if err != nil || IsURL(location) && u.Host == "" || u.User == nil && strings.HasSuffix(u.Host, ":") && strings.Contains(location, "@") {
		return address{}, errors.New("the URL is not valid (special characters in a password need percent-encoding)")
	}
	a := address{query: u.RawQuery}
	if u.User != nil {
		password, _ := u.User.Password()
		a.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password))
	}
	u.User, u.Fragment = nil, ""
	a.url = u.String()
	u.RawQuery, u.ForceQuery = "", false
	a.name = u.String()
	// After a pack's own name a query is a signature, and differs each time. After a script's it may choose the pack.
	if a.identity = a.url; strings.EqualFold(path.Ext(u.Path), ".bpkg") {
		a.identity = a.name
	}
	return a, nil
}

// networkError is a failure to get an answer, which may not recur.
type networkError struct {
	cause error
	query string
}

// Error leaves out the query, which a client may have quoted.
func (e networkError) Error() string {
	if e.query == "" {
		return e.cause.Error()
	}
	return strings.ReplaceAll(e.cause.Error(), "?"+e.query, "")
}

func (e networkError) Unwrap() error { return e.cause }
