package lint

import (
	"net/url"
	"path/filepath"
	"strings"
)

type object = map[string]any

// SARIF returns the report as a SARIF 2.1.0 log, to be encoded as JSON. Files under root are named
// from it, which is how code hosts find them in a repository.
func (r *Report) SARIF(root, version string) any {
	rules, results := []object{}, []object{}
	for _, rule := range Rules {
		rules = append(rules, object{"id": rule.Name, "shortDescription": object{"text": rule.Summary}, "defaultConfiguration": object{"level": rule.Severity}})
	}
	for _, p := range r.Problems {
		place := object{"artifactLocation": object{"uri": fileURI(root, p.File)}, "region": object{"startLine": p.Line}}
		results = append(results, object{
			"ruleId": p.Rule, "ruleIndex": ruleIndex(p.Rule), "level": p.Severity,
			"message": object{"text": sarifText.Replace(p.Message)}, "locations": []object{{"physicalLocation": place}},
		})
	}
	driver := object{"name": "gantry check", "version": version, "rules": rules}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": driver}, "results": results}},
	}
}

// In a message, braces are placeholders and [text](target) is a link.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func fileURI(root, file string) string {
	whole := absolute(file)
	if rest, err := filepath.Rel(absolute(root), whole); err == nil && filepath.IsLocal(rest) {
		return (&url.URL{Path: filepath.ToSlash(rest)}).String()
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(whole), "/")}).String()
}
