// Package gputest runs a package's tests and benchmarks inside a game, so that
// they can read pixels back.
package gputest

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

var (
	inUpdate = make(chan struct{})
	leave    = make(chan error)
)

// Main is a TestMain. The tests run while the game is held inside Update.
// On Linux with no display it starts Xvfb, and fails if it cannot.
func Main(m *testing.M) {
	run := inGame
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		run = underXvfb
	}
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "these tests need a display (on Debian: apt-get install xvfb):", err)
		code = 1
	}
	os.Exit(code)
}

// Frame lets the game finish its frame, and returns inside the next Update.
func Frame() {
	leave <- nil
	<-inUpdate
}

type game struct{}

func (game) Update() error {
	inUpdate <- struct{}{}
	return <-leave
}
func (game) Draw(*ebiten.Image)         {}
func (game) Layout(_, _ int) (int, int) { return 16, 16 }

func inGame(m *testing.M) (code int, err error) {
	go func() {
		<-inUpdate
		code = m.Run()
		leave <- ebiten.Termination
	}()
	ebiten.SetWindowSize(64, 64)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	err = ebiten.RunGame(game{})
	return code, err
}

// underXvfb runs this program again, with a display of its own.
func underXvfb(*testing.M) (int, error) {
	display, stop, err := StartXvfb()
	if err != nil {
		return 0, err
	}
	defer stop()
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), "DISPLAY="+display)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	err = tests.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil
	}
	return 0, err
}

// StartXvfb starts an X server, and returns the value for DISPLAY.
func StartXvfb() (display string, stop func(), err error) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24")
	out, err := server.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("starting Xvfb: %w", err)
	}
	return ":" + strings.TrimSpace(number), stop, nil
}
