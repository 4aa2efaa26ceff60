package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/gamedata/patch"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Severity is Error where something is surely lost or misread, and Warning where it may be meant or harmless.
type Severity string

// The severities, as SARIF names them too.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

func errorIf(sure bool) Severity {
	if sure {
		return Error
	}
	return Warning
}

// Rule is a kind of problem.
type Rule struct {
	Name     string   `json:"name"`
	Severity Severity `json:"severity"` // the worst that it gives
	Summary  string   `json:"summary"`
}

// The rules that this package raises. The rest come from the reader and from patches.
const (
	ruleUnreadable = "unreadable"
	ruleStray      = "stray-value"
	ruleOddName    = "odd-name"
	ruleMisplaced  = "misplaced-node"
	ruleUnmatched  = "patch-unmatched"
	ruleNoName     = "missing-name"
	ruleTwoParts   = "repeated-part"
	ruleTwoKeys    = "repeated-key"
	ruleResource   = "unknown-resource"
	ruleText       = "missing-localization"
	ruleCase       = "letter-case"
	ruleMisspelt   = "misspelt-name"
	ruleNumber     = "bad-number"
	ruleValue      = "bad-value"
	ruleCurveKey   = "curve-key"
	ruleCurveOrder = "curve-order"
	ruleAttach     = "attach-node"
	ruleUnloadable = "unloadable-part"
	ruleComment    = "bad-comment"
	ruleTooMany    = "too-many-warnings"
)

// Rules lists every rule.
var Rules = []Rule{
	{"missing-brace", Error, "A node is never closed, so it takes in the rest of the file"},
	{"surplus-brace", Error, "A } closes nothing, so the rest of the file is ignored"},
	{"dropped-line", Error, "A line has no = and no { after it"},
	{"unnamed-node", Error, "A { has no name before it"},
	{"cut-name", Error, "A space or round bracket cuts a node's name short"},
	{ruleStray, Warning, "A value stands outside every node"},
	{ruleOddName, Warning, "A key or name is empty, or has a character that does not belong"},
	{ruleMisplaced, Error, "A MODULE or RESOURCE is outside its PART, or a PART or MODULE is inside another"},
	{patch.RuleSyntax, Error, "ModuleManager cannot read a patch"},
	{patch.RuleIgnored, Error, "Some of a patch has no effect, or not the one that it seems to have"},
	{patch.RuleVariable, Error, "A variable or a node to paste is not there"},
	{patch.RuleValue, Error, "A patch cannot be done to a value"},
	{patch.RuleRunaway, Error, "A patch would never end"},
	{ruleUnmatched, Error, "A patch can match nothing"},
	{ruleNoName, Error, "A part, module or resource has no name"},
	{ruleTwoParts, Error, "Two parts have one name"},
	{ruleTwoKeys, Warning, "A field or a localisation tag is given two different values"},
	{ruleResource, Error, "Nothing defines a resource"},
	{ruleText, Warning, "A localisation tag has no English text"},
	{ruleCase, Error, "A name differs from the game's only in letter case"},
	{ruleMisspelt, Warning, "A field, node or module is nearly one of the game's"},
	{ruleNumber, Error, "A field takes a number or a vector, and has something else"},
	{ruleValue, Error, "A boolean or flow mode cannot be read, or an amount is out of range"},
	{ruleCurveKey, Error, "A curve's key is not two or four numbers"},
	{ruleCurveOrder, Warning, "A curve's keys are out of order, or two have one x"},
	{ruleAttach, Error, "An attach node or attachRules is malformed, repeated or absent"},
	{ruleUnloadable, Warning, "Gantry cannot load a part"},
	{ruleComment, Warning, "A gantry:ignore comment names no rule that exists"},
	{ruleTooMany, Warning, "A file has more problems than are listed"},
	{ruleUnreadable, Error, "A file cannot be read; nothing is reported unless this is switched off"},
}

func ruleIndex(name string) int {
	return slices.IndexFunc(Rules, func(r Rule) bool { return r.Name == name })
}

// ParseRules reads names that commas or spaces part. With an error it still returns those that exist.
func ParseRules(list string) (names []string, err error) {
	for _, name := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		if ruleIndex(name) >= 0 {
			names = append(names, name)
		} else if err == nil {
			var known []string
			for _, r := range Rules {
				known = append(known, r.Name)
			}
			err = fmt.Errorf(`there is no rule %.60q%s; "gantry check --rules" lists them`, name, suggest.Hint(name, known))
		}
	}
	return names, err
}
