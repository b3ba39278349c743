package sdk

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rockpool/wit"
)

// Request is an HTTP request, which the host makes if one of the module's http grants allows it.
// Its errors are *wit.Fault. A reply is no error, whatever its status.
type Request struct {
	// Method is GET if empty, or POST with a body.
	Method string
	URL    string
	// Query is escaped and added to the URL.
	Query  map[string]string
	Header map[string]string
	Body   []byte
	// JSON, if set, is encoded as the body.
	JSON any
	// Timeout, if set, ends the request with a wit.Timeout fault while the call can still answer.
	Timeout time.Duration
}

// Response is a whole reply.
type Response struct {
	Status int
	// URL is where the redirects led.
	URL string
	// Header has lower-case names. The values of a repeated one are joined by ", ".
	Header map[string]string
	Body   []byte
}

// Basic is the Authorization header of a user and a password. Either may be a secret setting.
func Basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// Escape makes text safe as a path segment or a query value. Importing net/url instead would add to every module's size.
func Escape(text string) string {
	var escaped []byte
	for _, b := range []byte(text) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("-._~", b) >= 0 {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

// Send makes the request and waits for its reply.
func (r Request) Send() (Response, error) {
	request, err := r.wire()
	if err != nil {
		return Response{}, err
	}
	return newResponse(invoke(wit.HTTPSend, hostHTTPSend, request))
}

// Decode makes the request, and decodes a successful reply's JSON into a value. Any other status is an error.
func (r Request) Decode(into any) error {
	response, err := r.Send()
	if err != nil {
		return err
	}
	return response.Decode(into)
}

// Err is nil for a status from 200 to 299. For any other it tells the status and how the body starts.
func (r Response) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return fmt.Errorf("the server answered with status %d: %.500s", r.Status, r.Body)
}

// Decode decodes a successful reply's JSON into a value.
func (r Response) Decode(into any) error {
	if err := r.Err(); err != nil {
		return err
	}
	if err := json.Unmarshal(r.Body, into); err != nil {
		return fmt.Errorf("the server's reply is not the JSON that was expected: %w", err)
	}
	return nil
}

// Pending is a request in flight. It is given up when the call ends.
type Pending struct {
	id  uint64
	err error
}

// Start makes the request without waiting, so that several can be in flight.
func (r Request) Start() *Pending {
	request, err := r.wire()
	if err != nil {
		return &Pending{err: err}
	}
	id, err := invoke(wit.HTTPStart, hostHTTPStart, request)
	return &Pending{id, err}
}

// Wait returns the reply, once.
func (p *Pending) Wait() (Response, error) {
	if p.err != nil {
		return Response{}, p.err
	}
	return newResponse(invoke(wit.HTTPReceive, hostHTTPReceive, p.id))
}

// Cancel gives the request up. Its server may have acted on it already.
func (p *Pending) Cancel() {
	if p.err == nil {
		_, _ = invoke(wit.HTTPCancel, hostHTTPCancel, p.id) // it may have been received already
		p.err = wit.Failed.Errorf("the request was given up")
	}
}

// First returns the index of a request whose Wait will not block. With a timeout, it may give a wit.Timeout fault instead.
func First(timeout time.Duration, requests ...*Pending) (int, error) {
	wait := wit.WaitRequest{TimeoutMs: milliseconds(timeout)}
	for i, p := range requests {
		if p.err != nil {
			return i, nil //nolint:nilerr // its Wait gives the error
		}
		wait.Requests = append(wait.Requests, p.id)
	}
	id, err := invoke(wit.HTTPWait, hostHTTPWait, wait)
	return slices.Index(wait.Requests, id), err
}

// milliseconds keeps a time that has all but run out from becoming zero, which is no limit.
func milliseconds(timeout time.Duration) int64 {
	if timeout == 0 {
		return 0
	}
	return max(1, timeout.Milliseconds())
}

func (r Request) wire() (request wit.HTTPRequest, err error) {
	request = wit.HTTPRequest{Method: r.Method, URL: r.URL, Body: r.Body, TimeoutMs: milliseconds(r.Timeout)}
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		separator := "?"
		if strings.Contains(request.URL, "?") {
			separator = "&"
		}
		request.URL += separator + Escape(name) + "=" + Escape(r.Query[name])
	}
	hasType := false
	for name, value := range r.Header {
		request.Headers, hasType = append(request.Headers, wit.Header{Name: name, Value: value}), hasType || strings.EqualFold(name, "Content-Type")
	}
	if r.JSON != nil {
		if request.Body, err = json.Marshal(r.JSON); !hasType {
			request.Headers = append(request.Headers, wit.Header{Name: "Content-Type", Value: "application/json"})
		}
	}
	if len(request.Body) > 0 {
		request.Method = cmp.Or(r.Method, "POST")
	}
	return request, err
}

func newResponse(reply wit.HTTPResponse, err error) (Response, error) {
	response := Response{Status: int(reply.Status), URL: reply.URL, Header: make(map[string]string, len(reply.Headers)), Body: reply.Body}
	for _, h := range reply.Headers {
		if earlier, isRepeated := response.Header[h.Name]; isRepeated {
			h.Value = earlier + ", " + h.Value
		}
		response.Header[h.Name] = h.Value
	}
	return response, err
}
