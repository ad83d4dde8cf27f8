package run

import (
	"fmt"
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"icode/test/e2e"
	fake "icode/test/fakemodel"
	"icode/test/harness"
)

func TestControlCharactersInTheAnswerDoNotReachATerminal(t *testing.T) {
	w := harness.New(t)
	w.Model(fake.Chat, fake.Say(hostileText))
	screen, terminal := openTerminal(t)
	cmd := w.Command(e2e.Task("Go")...)
	cmd.Stdout = terminal

	w.Launch(cmd).Wait().OK()

	harness.Must(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // a closed terminal reads as an error
	harness.Equal(t, "screen", string(shown), "a\uFFFD]0;title\uFFFDb\uFFFD[2Jc\r\n")
}

func openTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	harness.Must(t, err)
	t.Cleanup(func() { _ = screen.Close() })
	harness.Must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	harness.Must(t, err)
	terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	harness.Must(t, err)
	return screen, terminal
}
