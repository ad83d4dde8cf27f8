package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	profileName    = "eval" // what an agent's settings call the meter
	placeholderKey = "none" // agents insist on a key, and a local server needs none
)

type object = map[string]any

// requireIsolation fails if a peer could reach anything but this machine's loopback.
func requireIsolation() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is up, and a peer runs only where there is no network but loopback. "+
				"Start the server and the eval under `unshare --net`: see docs/dev/eval.md", i.Name)
		}
	}
	return err
}

func writeJSON(file string, value object) error {
	data, err := json.Marshal(value)
	return errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600))
}

// ending names how a peer stopped without an error, in icode's words.
func ending(answer string) string {
	if strings.TrimSpace(answer) == "" {
		return "no_answer"
	}
	return "answered"
}
