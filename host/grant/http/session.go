package http

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"rockpool/host/grant/kind"
	"rockpool/wit"
)

// The limits on one call's requests that have been started and not yet received.
const (
	maxInFlight  = 32
	maxHeldBytes = 64 << 20
)

// session is the requests of one call. None outlives the call.
type session struct {
	call *kind.Call
	// pending and lastID belong to the goroutine that serves the module.
	pending map[uint64]*pending
	lastID  uint64
	// ended gets a value whenever a request ends.
	ended chan struct{}
	held  atomic.Int64

	mu   sync.Mutex
	sent map[*Grant]int64
}

// pending is a request that has been started. Its outcome is there once done is closed.
type pending struct {
	use    kind.Use
	cancel context.CancelFunc
	held   heldBytes
	done   chan struct{}
	reply  wit.HTTPResponse
	err    error
}

// heldBytes counts one request's bodies towards its call's total.
type heldBytes struct {
	own   int64
	total *atomic.Int64
}

func (h *heldBytes) Write(data []byte) (int, error) {
	if h.own += int64(len(data)); h.total.Add(int64(len(data))) > maxHeldBytes {
		return 0, wit.TooLarge.Errorf("the requests in flight and their replies are over the limit of %d MiB together; send fewer at once", maxHeldBytes>>20)
	}
	return len(data), nil
}

func sessionOf(call *kind.Call) *session {
	s := kind.State[session](call)
	if s.call == nil {
		s.call, s.pending, s.ended, s.sent = call, map[uint64]*pending{}, make(chan struct{}, 1), map[*Grant]int64{}
	}
	return s
}

// admit judges a request, counts it and records it. After that it may be sent.
func (s *session) admit(ctx context.Context, asked wit.HTTPRequest) (*outgoing, error) {
	o, err := judge(ctx, s.call, asked)
	if err != nil {
		return o, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if limit := o.grant.rules.maxPerCall(); s.sent[o.grant] >= limit {
		return o, wit.Denied.Errorf("over the limit of %d requests a call", limit)
	}
	if err := o.grant.countInMinute(); err != nil {
		return o, err
	}
	s.sent[o.grant]++
	if s.call.Announce != nil && s.call.Announce(string(wit.HTTPSend), o.use()) != nil {
		return o, wit.Failed.Errorf("nothing is sent while the audit log cannot be written; `rockpool doctor` says why")
	}
	return o, nil
}

// open admits a request, and returns the function that carries it out.
func (s *session) open(ctx context.Context, asked wit.HTTPRequest) (id uint64, run func(), use kind.Use, err error) {
	if len(s.pending) == maxInFlight {
		return 0, nil, use, wit.Denied.Errorf("over the limit of %d requests in flight; receive one first", maxInFlight)
	}
	p := &pending{held: heldBytes{total: &s.held}, done: make(chan struct{})}
	ctx, p.cancel = kind.WithTimeout(ctx, asked.TimeoutMs)
	var o *outgoing
	if _, err = p.held.Write(asked.Body); err == nil {
		o, err = s.admit(ctx, asked)
		p.use = o.use()
	}
	if err != nil {
		s.release(p)
		return 0, nil, p.use, err
	}
	p.use.Effect = kind.SentRequest
	s.lastID++
	s.pending[s.lastID] = p
	return s.lastID, func() {
		p.reply, p.err = s.exchange(ctx, o, &p.held)
		close(p.done)
		select {
		case s.ended <- struct{}{}:
		default:
		}
	}, p.use, nil
}

func (s *session) release(p *pending) {
	p.cancel()
	s.held.Add(-p.held.own)
}

// finish waits for a request to end, or first gives it up, and forgets it.
func (s *session) finish(id uint64, giveUp bool) (*pending, error) {
	p := s.pending[id]
	if p == nil {
		return nil, errNotInFlight
	}
	if giveUp {
		p.cancel()
	}
	<-p.done
	delete(s.pending, id)
	s.release(p)
	return p, nil
}

var errNotInFlight = wit.Invalid.Errorf("no such request is in flight in this call")

// first waits until one of the requests has ended.
func (s *session) first(ctx context.Context, ids []uint64) (uint64, error) {
	if len(ids) == 0 || len(ids) > maxInFlight || slices.ContainsFunc(ids, func(id uint64) bool { return s.pending[id] == nil }) {
		return 0, errNotInFlight
	}
	for {
		for _, id := range ids {
			select {
			case <-s.pending[id].done:
				return id, nil
			default:
			}
		}
		select {
		case <-s.ended:
		case <-ctx.Done():
			return 0, wit.Timeout.Errorf("no request ended in that time")
		}
	}
}

// Close gives up the requests that are still in flight.
func (s *session) Close() error {
	for id := range s.pending {
		_, _ = s.finish(id, true) // it is in flight
	}
	return nil
}
