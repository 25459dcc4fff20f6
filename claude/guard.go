package claude

import (
	"sync"
	"time"
)

// startPeriod is how long a process counts as starting, if it says nothing sooner.
const startPeriod = 10 * time.Second

// starts keeps one guard up for as long as any process is starting.
type starts struct {
	mu    sync.Mutex
	count int
	lower func()
}

// begin counts one more start, until the returned function is called.
func (s *starts) begin(guard func() (lower func())) (end func()) {
	if guard == nil {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count++
	if s.count == 1 {
		s.lower = guard()
	}
	end = sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.count--
		if s.count == 0 {
			s.lower()
		}
	})
	time.AfterFunc(startPeriod, end)
	return end
}
