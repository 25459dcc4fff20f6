//go:build linux

package real

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccdial/claude"
	"ccdial/config/schema"
)

// TestCatalogueKeepsUp lists what the installed release has and the catalogue lacks.
func TestCatalogueKeepsUp(t *testing.T) {
	sandboxed(t, func(w *world) {
		paths := declaredSettings(w.read(filepath.Join(installation(), "claude-agent-sdk", "sdk.d.ts")))
		client := claude.New(os.Environ(), ".", func(dir string) claude.Folder { return claude.Folder{Dir: dir} })
		defer client.Close()
		var listing struct {
			Events []struct{ Name string } `json:"eventCatalog"`
		}
		if err := client.Do(w.Context(), claude.Request{Subtype: "get_hooks_listing"}, &listing); err != nil {
			w.Fatal(err)
		}
		if len(paths) < 100 || len(listing.Events) < 10 {
			w.Fatalf("found only %d settings and %d events: the release describes them in a new way", len(paths), len(listing.Events))
		}

		w.Logf("comparing %d settings paths and %d hook events with the catalogue of %s", len(paths), len(listing.Events), schema.Newest().Release)
		for _, path := range paths {
			if !described(schema.Newest().Root(schema.Managed), path) {
				w.Errorf("the catalogue lacks the setting %s", strings.Join(path, "."))
			}
		}
		for _, event := range listing.Events {
			if !schema.Newest().Event(event.Name).Known() {
				w.Errorf("the catalogue lacks the hook event %s", event.Name)
			}
		}
	})
}

// declaredSettings returns the paths in the SDK's Settings interface, which has
// one member a line and four spaces a level. A free name is "*".
func declaredSettings(declarations string) (paths [][]string) {
	_, body, _ := strings.Cut(strings.ReplaceAll(declarations, "\r", ""), "\nexport declare interface Settings {\n")
	body, _, _ = strings.Cut(body, "\n}\n")
	member := regexp.MustCompile(`(?m)^((?:    )+)(?:'?([\w$-]+)'?\??|\[k: string\]): (.*)$`)

	var path []string
	seen := map[string]bool{}
	for _, match := range member.FindAllStringSubmatch(body, -1) {
		depth, name := len(match[1])/4, match[2]
		if name == "" {
			name = "*"
		}
		path = append(path[:min(depth-1, len(path))], name)
		if key := strings.Join(path, "."); name != "*" && !seen[key] {
			seen[key] = true
			paths = append(paths, slices.Clone(path))
		}
	}
	return paths
}

// described reports whether a path leads somewhere below a field. Lists and
// variants take no step of the path, and a field whose insides the catalogue
// leaves open covers all of them.
func described(field *schema.Field, path []string) bool {
	if len(path) == 0 || field.Structured() && field.Fields == nil && field.Variants == nil && field.Each == nil {
		return true
	}
	for child := range schema.All(field.Fields) {
		if (path[0] == "*" || path[0] == child.Name) && described(child, path[1:]) {
			return true
		}
	}
	for i := range field.Variants {
		if described(&field.Variants[i], path) {
			return true
		}
	}
	if field.Each == nil {
		return false
	}
	return field.Type&schema.List != 0 && described(field.Each, path) || path[0] == "*" && described(field.Each, path[1:])
}

func TestDriftIsNoticed(t *testing.T) {
	const declarations = `
export declare interface Settings {
    /**
     * model: not a member
     */
    model?: string;
    brandNew?: boolean;
    hooks?: {
        [k: string]: {
            hooks: ({
                timeout?: number;
                retries?: number;
            })[];
        }[];
    };
}
`
	var lacking []string
	for _, path := range declaredSettings(declarations) {
		if !described(schema.Newest().Root(schema.Managed), path) {
			lacking = append(lacking, strings.Join(path, "."))
		}
	}
	if want := []string{"brandNew", "hooks.*.hooks.retries"}; !slices.Equal(lacking, want) {
		t.Errorf("got %q, want %q", lacking, want)
	}
}
