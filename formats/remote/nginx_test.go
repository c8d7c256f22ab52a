//go:build nginx

package remote_test

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/satchel/satchel/formats/remote"
)

const nginxConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	gzip on;
	gzip_types *;
	server {
		listen %s;
		location /ranges/ { alias ./; }
		location /whole/  { alias ./; max_ranges 0; }
		location /moved/  { return 302 /ranges/game.bpkg; }
	}
}`

// startNginx serves dir on loopback, and returns the URL.
func startNginx(t *testing.T, dir string) (url string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	listener.Close()
	program, _ := exec.LookPath("nginx")
	nginx := exec.Command(cmp.Or(program, "/usr/sbin/nginx"), "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address), 0o666), nginx.Start()); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = nginx.Process.Kill()
		_ = nginx.Wait()
	}
	t.Cleanup(stop)
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			return "http://" + address, stop
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestNginx(t *testing.T) {
	for _, folder := range []string{"ranges", "whole", "moved"} {
		t.Run(folder, func(t *testing.T) {
			dir := t.TempDir()
			publish := func(c contents) contents {
				if err := os.WriteFile(filepath.Join(dir, "game.bpkg"), c.pack(t), 0o666); err != nil {
					t.Fatal(err)
				}
				return c
			}
			c := publish(sample(1, 300))
			root, stop := startNginx(t, dir)
			url, o := root+"/"+folder+"/game.bpkg", remote.Options{CacheDir: t.TempDir(), Attempts: 1}
			p, uncached := mount(t, url, o), mount(t, url, remote.Options{})
			entries, _ := p.Entries()
			p.Prefetch(t.Context(), entries)
			c.check(t, p)
			p.Close()

			// The new file has the same size, and within one second the same ETag.
			publish(sample(2, 300))
			if folder == "whole" {
				c.check(t, uncached)
			} else if _, err := read(uncached, "007"); !errors.Is(err, remote.ErrChanged) {
				t.Errorf("a replaced pack gave %v", err)
			}

			stop()
			c.check(t, mount(t, url, o))
		})
	}
}
