package main

import (
	"bufio"
	"os"
	"strings"
)

// mendFolders undoes what Windows makes of "C:\My Mod\", as PowerShell completes it: it takes the
// last backslash to escape the quote, and passes the quote on.
func mendFolders(args []string) {
	for i, arg := range args {
		if dir, quoted := strings.CutSuffix(arg, `"`); quoted {
			if info, err := os.Stat(dir); err == nil && info.IsDir() {
				args[i] = dir
			}
		}
	}
}

// clicked gives the command for a start from Windows' Explorer: by a double click, by a file dropped
// on the program, or by a shortcut that has its own command.
func clicked(args []string) []string {
	if c, _, err := newRoot().Find(args); err == nil && c.HasParent() {
		return args
	}
	return append([]string{"serve"}, args...)
}

// holdWindow keeps the console that Explorer opened, which would close with the message unread.
func holdWindow() {
	tell("Press Enter to close this window. For other commands, open a terminal in this folder and type: .\\gantry --help")
	_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // any end will do
}
