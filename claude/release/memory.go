package release

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

const (
	folderName    = "answers" // in the state folder; it may be deleted at any time
	maxRecordSize = 16 << 20
	maxRecordAge  = 30 * 24 * time.Hour
	maxInProcess  = 5000

	// restPeriod is how long a claude that failed is left alone.
	restPeriod = time.Minute
)

// A record is one thing that claude said, or its failure to.
type record struct {
	Version string         `json:"version,omitempty"`
	Answer  *schema.Answer `json:"answer,omitempty"`
	Failure string         `json:"failure,omitempty"`
	Until   time.Time      `json:"until,omitzero"` // when to ask again, if ever
}

func (r *record) holdsAt(now time.Time) bool {
	return r != nil && (r.Until.IsZero() || now.Before(r.Until))
}

func (p *Program) failure(err error) *record {
	return &record{Failure: briefly(err), Until: p.Now().Add(restPeriod)}
}

// keep stores a record, unless it only says that ccdial itself was ending.
func (p *Program) keep(name string, r *record) {
	if p.closing.Err() == nil {
		p.memory.keep(name, r)
	}
}

// digest names the record of a question. The first part is the format's version.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range append([]string{"1"}, parts...) {
		hash.Write([]byte(part))
		hash.Write([]byte{0})
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// A memory keeps each record in a file of its own, so that racing processes lose nothing.
type memory struct {
	stateDir string

	mu      sync.Mutex
	records map[string]*record
}

func (m *memory) path(name string) string { return filepath.Join(m.stateDir, folderName, name) }

// recall returns nil for a record that is missing or damaged.
func (m *memory) recall(name string) *record {
	m.mu.Lock()
	r := m.records[name]
	m.mu.Unlock()
	if r != nil {
		return r
	}
	data, _ := safefile.Read(m.path(name), maxRecordSize)
	if json.Unmarshal(data, &r) != nil || r == nil {
		return nil
	}
	m.hold(name, r)
	return r
}

func (m *memory) hold(name string, r *record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.records == nil || len(m.records) > maxInProcess {
		m.records = map[string]*record{}
	}
	m.records[name] = r
}

func (m *memory) keep(name string, r *record) {
	m.hold(name, r)
	data, _ := json.Marshal(r)              // it cannot fail on these types
	safefile.WriteState(m.path(name), data) // on a read-only home, the next process asks again
	if rand.N(32) == 0 {
		m.forgetOld()
	}
}

func (m *memory) forgetOld() {
	entries, _ := os.ReadDir(m.path(""))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxRecordAge {
			os.Remove(m.path(entry.Name()))
		}
	}
}
