package profile

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A machine is a home on which a user edits, applies a set, and saves and switches profiles.
type machine struct {
	*testing.T
	places config.Places
	steps  []string
}

func newMachine(t *testing.T) *machine {
	root := t.TempDir()
	places, err := config.Locate(config.Env{
		"HOME=" + root + "/home", "USERPROFILE=" + root + "/home", "CCDIAL_MANAGED_DIR=" + root + "/managed",
		"CCDIAL_CONFIG_DIR=" + root + "/config", "CCDIAL_STATE_DIR=" + root + "/state",
	}, root)
	m := &machine{T: t, places: places}
	m.check(err)
	return m
}

func (m *machine) check(err error) {
	if err != nil {
		m.Fatalf("%v, after %q", err, m.steps)
	}
}

func (m *machine) store() store.Store {
	return store.Store{Config: config.Load(m.places), Now: time.Now}
}

func (m *machine) commit(title string, edits ...store.Edit) {
	m.steps = append(m.steps, title)
	_, err := m.store().Commit(title, edits...)
	m.check(err)
}

func (m *machine) apply(name string, settings *jsonedit.Value) {
	set := sets.Set{Name: name, Source: sets.Source{Kind: sets.Partial, Settings: settings}}
	change, err := sets.NewChange(m.store(), m.places.UserFile(), []sets.Set{set})
	m.check(err)
	m.commit("apply "+settings.String()+" as "+name, change.Edits...)
}

func (m *machine) save(name string) {
	change, err := Save(setup.Setup{Store: m.store()}, name)
	m.check(err)
	m.commit(change.Title, change.Edits...)
}

func (m *machine) use(name string) {
	p, err := Read(m.places, name)
	m.check(err)
	change, err := p.Use(setup.Setup{Store: m.store()}, false)
	m.check(err)
	m.commit(change.Title, change.Edits...)
}

// leaves returns the values of some settings by their keys, or with nil, those of the User file.
func (m *machine) leaves(settings *jsonedit.Value) map[string]string {
	if settings == nil {
		settings = config.Load(m.places).File(schema.User).Saved()
	}
	values := make(map[string]string)
	for _, leaf := range store.Leaves(m.places.Catalogue.Root(schema.User), settings) {
		values[leaf.Key()] = leaf.Value.String()
	}
	return values
}

func TestASwitchNeverTakesAwayWhatASetHas(t *testing.T) {
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 1))
		someSettings := func() *jsonedit.Value {
			text := fmt.Sprintf(`{"cleanupPeriodDays": %d, "permissions": {"deny": ["Read(%d)"]}}`, 1+r.IntN(3), r.IntN(3))
			settings, _ := jsonedit.ParseValue(text)
			return settings
		}
		m := newMachine(t)
		m.save("a")
		m.save("b")
		wanted := jsonedit.NewObject()
		for range 20 {
			name := []string{"a", "b"}[r.IntN(2)]
			switch r.IntN(4) {
			case 0:
				m.apply("", someSettings()) // the user's own edit
			case 1:
				wanted = someSettings()
				m.apply("team", wanted)
			case 2:
				m.save(name)
			case 3:
				before := m.leaves(nil)
				m.use(name)
				after := m.leaves(nil)
				for key, value := range m.leaves(wanted) {
					// An edit that the user made since may stay, or give way to the set.
					if after[key] != value && after[key] != before[key] {
						t.Fatalf("%q is %q, and the set has %s, after %q", key, after[key], value, m.steps)
					}
				}
			}
		}
	}
}

func TestLeavingAProfileBringsBackTheValueOfASet(t *testing.T) {
	m := newMachine(t)
	days := func(n float64) *jsonedit.Value {
		return jsonedit.NewObject().With(jsonedit.NewNumber(n), "cleanupPeriodDays")
	}
	m.apply("team", days(365))
	m.save("work")
	m.apply("", days(400))
	m.save("personal")
	m.use("work")
	if got := m.leaves(nil)["cleanupPeriodDays"]; got != "365" {
		t.Errorf("it is %q", got)
	}
}

func TestAProfileKeepsTheGatewayThatASetBrought(t *testing.T) {
	m := newMachine(t)
	m.save("personal")
	gateway, _ := jsonedit.ParseValue(`{"env": {"ANTHROPIC_BASE_URL": "https://a.example", "ANTHROPIC_AUTH_TOKEN": "t"}}`)
	m.apply("team", gateway)
	m.save("work")
	for _, want := range []struct{ profile, provider string }{{"personal", schema.Anthropic}, {"work", schema.Gateway}} {
		m.use(want.profile)
		if got := config.Load(m.places).Provider().Name; got != want.provider {
			t.Errorf("%s goes to %s", want.profile, got)
		}
	}
}
