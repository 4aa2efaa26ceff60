package database

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var two = []string{"CREATE TABLE a (n INTEGER)", "INSERT INTO a VALUES (0)"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func number(db *sql.DB, query string) (n int) {
	must(0, db.QueryRow(query).Scan(&n))
	return n
}

func TestEachMigrationRunsOnceOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Zoë's 100% #1 & co.db")
	must(Open(path, "a", two[:1])).Close()
	if _, err := Open(path, "a", []string{two[0], two[1], "nonsense"}); err == nil || !strings.Contains(err.Error(), "version 3") {
		t.Errorf("a bad migration gave %v", err)
	}
	must(Open(path, "b", []string{"CREATE TABLE b (n INTEGER)"})).Close()
	must(Open(path, "a", two)).Close()
	db := must(Open(path, "a", two))
	defer db.Close()
	if number(db, "SELECT count(*) FROM a") != 1 || number(db, "PRAGMA synchronous") != 2 || must(os.Stat(path)).Size() == 0 {
		t.Error("it is not as the migrations left it")
	}
}

func TestManyMayMakeOneFileAtOnce(t *testing.T) {
	for range 5 {
		path := filepath.Join(t.TempDir(), "arena.db")
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				db, err := Open(path, "a", two)
				if err != nil {
					t.Error(err)
					return
				}
				db.Close()
			})
		}
		all.Wait()
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	dir := t.TempDir()
	newer, foreign, text := filepath.Join(dir, "newer"), filepath.Join(dir, "foreign"), filepath.Join(dir, "text")
	must(Open(newer, "a", two)).Close()
	db := must(sql.Open("sqlite", foreign))
	must(db.Exec("CREATE TABLE recipes (name)"))
	db.Close()
	must(0, os.WriteFile(text, []byte("<Universe/>"), 0o600))
	for path, want := range map[string]error{newer: ErrNewer, foreign: ErrForeign, text: ErrForeign} {
		before := must(os.ReadFile(path))
		if _, err := Open(path, "a", two[:1]); !errors.Is(err, want) || !strings.Contains(err.Error(), path) || !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s gave %v, or was changed", path, err)
		}
	}
	for _, path := range []string{dir, filepath.Join(dir, "missing", "arena.db")} {
		if _, err := Open(path, "a", two); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestACommitSurvivesAKill(t *testing.T) {
	const variable = "GANTRY_TEST_WRITER"
	if path := os.Getenv(variable); path != "" {
		for db := must(Open(path, "a", two)); ; {
			must(0, Update(db, func(tx *sql.Tx) error { _, err := tx.Exec("UPDATE a SET n = n + 1"); return err }))
			fmt.Println(number(db, "SELECT n FROM a"))
		}
	}
	path := filepath.Join(t.TempDir(), "arena.db")
	for round := range 5 {
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+path)
		lines, acknowledged := bufio.NewScanner(must(writer.StdoutPipe())), 0
		must(0, writer.Start())
		for i := 0; lines.Scan(); i++ {
			if must(fmt.Sscan(lines.Text(), &acknowledged)); i == 3*round {
				must(0, writer.Process.Kill())
			}
		}
		_ = writer.Wait() // it was killed
		db := must(Open(path, "a", two))
		if n := number(db, "SELECT n FROM a"); n < acknowledged || acknowledged == 0 {
			t.Errorf("%d were acknowledged, and %d kept", acknowledged, n)
		}
		db.Close()
	}
}
