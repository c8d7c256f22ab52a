// Web builds the example game for the browser, and serves it.
//
//	go run ./example/web
//
// With -o it writes the site to a folder instead, for any static server.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const game = "github.com/satchel/satchel/example/game"

//go:embed index.html
var page []byte

func main() {
	address := flag.String("addr", "127.0.0.1:8080", "the `address` to listen on; port 0 takes a free one")
	output := flag.String("o", "", "write the site to this `folder`, and serve nothing")
	flag.Parse()
	log.SetFlags(0)

	var err error
	if *output != "" {
		err = buildExample(*output)
	} else {
		err = serve(*address)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve(address string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w (choose another address with -addr)", err)
	}
	defer listener.Close()
	site, err := os.MkdirTemp("", "satchel-web")
	if err != nil {
		return err
	}
	defer os.RemoveAll(site)
	if err := buildExample(site); err != nil {
		return err
	}

	fmt.Printf("Open http://%s in a browser. Ctrl+C stops the server.\n", listener.Addr())
	// A file server answers Range requests, which is all that a pack needs.
	server := &http.Server{Handler: http.FileServer(http.Dir(site)), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func buildExample(site string) error {
	log.Print("Building the game for the browser...")
	source, err := goForWeb("list", "-f", "{{.Dir}}", game)
	if err != nil {
		return err
	}
	if err := buildSite(site, game); err != nil {
		return err
	}
	return copyFile(site, filepath.Join(source, "assets.bpkg"))
}

// buildSite writes the page, and a main package for it to run.
func buildSite(site, pkg string) error {
	root, err := goForWeb("env", "GOROOT")
	if err != nil {
		return err
	}
	if _, err := goForWeb("build", "-o", filepath.Join(site, "game.wasm"), pkg); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(site, "index.html"), page, 0o666),
		copyFile(site, filepath.Join(root, "lib", "wasm", "wasm_exec.js")),
	)
}

// goForWeb runs the go command with the browser as its target, and returns what it prints.
func goForWeb(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func copyFile(folder, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, filepath.Base(file)), data, 0o666)
}
