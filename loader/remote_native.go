//go:build !js

package loader

import "github.com/satchel/satchel/formats/remote"

// Client sends the requests for a pack that is mounted by URL through c, such
// as an *http.Client. It does not exist in a browser, where fetch sends them.
func Client(c remote.Client) MountOption { return func(o *mountOptions) { o.remote.Client = c } }
