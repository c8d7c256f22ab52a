//go:build browser

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience is how long a page has before it is taken to be stuck.
const patience = 3 * time.Minute

// tab is a page in a headless Chromium of its own, driven by the DevTools protocol over a pipe.
type tab struct {
	t       testing.TB
	to      *os.File
	from    *bufio.Reader
	session string
	calls   int
	console []string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openTab(t testing.TB, url string, size image.Point) *tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("these tests need Chromium (on Debian: apt-get install chromium): ", err)
	}
	cmd := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-gpu", "--enable-unsafe-swiftshader", // WebGL in software
		"--log-level=3", "--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // as root it does not start otherwise
	}
	commands, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	from, answers, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	cmd.ExtraFiles, cmd.Stderr, cmd.WaitDelay = []*os.File{commands, answers}, &log, 10*time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	commands.Close()
	answers.Close()
	_ = from.SetReadDeadline(time.Now().Add(patience))

	p := &tab{t: t, to: to, from: bufio.NewReader(from)}
	t.Cleanup(func() {
		to.Close() // which ends Chromium
		stuck := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		stuck.Stop()
		from.Close()
		if t.Failed() {
			t.Logf("the page's console:\n%s\nChromium's log:\n%s", strings.Join(p.console, "\n"), &log)
		}
	})
	var made struct{ TargetID, SessionID string }
	p.call("Target.createTarget", object{"url": "about:blank"}, &made)
	p.call("Target.attachToTarget", object{"targetId": made.TargetID, "flatten": true}, &made)
	p.session = made.SessionID
	p.call("Runtime.enable", nil, &made)
	p.call("Emulation.setDeviceMetricsOverride", object{"width": size.X, "height": size.Y, "deviceScaleFactor": 1, "mobile": false}, &made)
	p.call("Page.navigate", object{"url": url}, &made)
	p.until("the page is open", func() bool { return p.text("globalThis.Go") != "" })
	return p
}

type object = map[string]any

func (p *tab) call(method string, params object, result any) {
	p.t.Helper()
	p.calls++
	command := object{"id": p.calls, "method": method, "params": params}
	if p.session != "" {
		command["sessionId"] = p.session
	}
	_, err := p.to.Write(append(must(json.Marshal(command)), 0))
	for err == nil {
		var data []byte
		if data, err = p.from.ReadBytes(0); err != nil {
			break
		}
		var message struct {
			ID            int
			Result, Error json.RawMessage
			Params        struct {
				Args []struct{ Value json.RawMessage }
			}
		}
		if err = json.Unmarshal(data[:len(data)-1], &message); message.Error != nil {
			p.t.Fatalf("%s: %s", method, message.Error)
		}
		for _, arg := range message.Params.Args {
			p.console = append(p.console, string(arg.Value))
		}
		if message.ID == p.calls {
			if err = json.Unmarshal(message.Result, result); err == nil {
				return
			}
		}
	}
	p.t.Fatalf("%s: %v", method, err)
}

// text evaluates a JavaScript expression.
func (p *tab) text(expression string) string {
	p.t.Helper()
	var answer struct{ Result struct{ Value string } }
	p.call("Runtime.evaluate", object{"expression": "String(" + expression + ` ?? "")`}, &answer)
	return answer.Result.Value
}

// threadTime is the CPU time that the page's thread has used, which other processes hardly disturb.
func (p *tab) threadTime() time.Duration {
	p.t.Helper()
	var answer struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	p.call("Performance.enable", nil, &answer)
	p.call("Performance.getMetrics", nil, &answer)
	for _, m := range answer.Metrics {
		if m.Name == "ThreadTime" {
			return time.Duration(m.Value * float64(time.Second))
		}
	}
	p.t.Fatal("Chromium reports no ThreadTime")
	return 0
}

func (p *tab) screenshot() image.Image {
	p.t.Helper()
	var answer struct{ Data []byte }
	p.call("Page.captureScreenshot", nil, &answer)
	return must(png.Decode(bytes.NewReader(answer.Data)))
}

// until waits for a condition, while the game runs.
func (p *tab) until(what string, holds func() bool) {
	p.t.Helper()
	p.t.Log("waiting until", what)
	for !holds() {
		if status := p.text(`document.getElementById("status")?.textContent`); status != "" && status != "Loading…" {
			p.t.Fatal(status)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
