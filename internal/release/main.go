// Release builds Gantry's archives for every system, with their checksums; see docs/install.md.
//
//	go run ./internal/release [-o DIR] [SYSTEM/PROCESSOR…]
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const program = "./cmd/gantry"

// native is this machine, built with the go command's own settings so that its cache serves.
const native = "native"

var targets = []string{"windows/amd64", "windows/arm64", "darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "linux/arm"}

// shipped go beside the program: the manual, and what it links to.
var shipped = []string{"LICENSE", "README.md", "docs", "examples", "content", ":!*_test.go", ":!*/testdata/*"}

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "write the archives to `DIR`")
	if flag.Parse(); flag.NArg() > 0 {
		targets = flag.Args()
	}
	if err := release(*dir, targets); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(dir string, targets []string) error {
	if _, err := os.Stat(program); err != nil {
		return fmt.Errorf("run this at the top of the checkout: %w", err)
	}
	common, date, err := tracked()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, data, err := build(target, common, date)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		log.Printf("%s, %.1f MB", filepath.Join(dir, name), float64(len(data))/1e6)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

// tracked reads the shipped files that git knows. They take the commit's date, so that one commit
// always gives the same archives.
func tracked() (files []file, date time.Time, err error) {
	names, err := output(nil, "git", append([]string{"ls-files", "-z", "--"}, shipped...)...)
	if err != nil {
		return nil, date, err
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, date, err
		}
		files = append(files, file{name, 0o644, data})
	}
	stamp, err := output(nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return nil, date, err
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(stamp), 10, 64)
	return files, time.Unix(seconds, 0).UTC(), err
}

// build returns one target's archive.
func build(target string, common []file, date time.Time) (name string, archive []byte, err error) {
	system, processor, named := strings.Cut(target, "/")
	// ARMv6 runs on every Raspberry Pi, the Zero included.
	env, flags := []string{"GOOS=" + system, "GOARCH=" + processor, "GOARM=6", "CGO_ENABLED=0"}, []string{"-trimpath"}
	if target == native {
		system, processor, env, flags = runtime.GOOS, runtime.GOARCH, nil, nil
	} else if !named {
		return "", nil, fmt.Errorf("name a system and a processor, such as %s, or %s", targets[0], native)
	}
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	binary, suffix, pack := file{name: "gantry", mode: 0o755}, ".tar.gz", packTar
	if system == "windows" {
		binary.name, suffix, pack = "gantry.exe", ".zip", packZip
	}
	path := filepath.Join(scratch, binary.name)
	// Go takes the version from git: the commit's tag, or else its date and hash.
	flags = append([]string{"build", "-buildvcs=true", "-ldflags=-s -w", "-o", path}, flags...)
	if _, err := output(env, "go", append(flags, program)...); err != nil {
		return "", nil, err
	}
	if binary.data, err = os.ReadFile(path); err != nil {
		return "", nil, err
	}
	info, err := buildinfo.Read(bytes.NewReader(binary.data))
	if err != nil {
		return "", nil, err
	}
	licences, err := notices(env)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"gantry", info.Main.Version, strings.Replace(system, "darwin", "macos", 1), processor}, "-")
	archive, err = pack(name, append([]file{binary, {"THIRD-PARTY-NOTICES.txt", 0o644, licences}}, common...), date)
	return name + suffix, archive, err
}

func output(env []string, name string, args ...string) (string, error) {
	c := exec.Command(name, args...)
	c.Env, c.Stderr = append(os.Environ(), env...), os.Stderr
	text, err := c.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return string(text), nil
}
