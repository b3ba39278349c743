package http

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"rockpool/host/module/manifest"
	"rockpool/wit"
)

const maxRedirects = 3

// exchange sends an admitted request and follows its redirects, each of which is judged and admitted as a new request.
func (s *session) exchange(ctx context.Context, o *outgoing, held *heldBytes) (wit.HTTPResponse, error) {
	first, hasLeft := o.origin, false
	for redirects := 0; ; redirects++ {
		subject := o.use().Path
		response, err := o.grant.transportFor(o.origin).roundTrip(o.request)
		if err != nil {
			return wit.HTTPResponse{}, explain(ctx, subject, err)
		}
		location := response.Header.Get("Location")
		if location == "" || !slices.Contains([]int{301, 302, 303, 307, 308}, response.StatusCode) {
			reply, err := o.read(response, held)
			if response.Body.Close(); err != nil {
				return wit.HTTPResponse{}, explain(ctx, subject, err)
			}
			return reply, nil
		}
		response.Body.Close()
		if redirects == maxRedirects {
			return wit.HTTPResponse{}, wit.Failed.Errorf("%s: it redirects more than %d times", subject, maxRedirects)
		}
		next := o.redirected(response.StatusCode, o.scrubber.text(location))
		_, to, _ := parseURL(next.URL) // judge refuses a faulty one
		if hasLeft = hasLeft || to != first; hasLeft {
			if strings.Contains(next.URL, manifest.PlaceholderStart) {
				return wit.HTTPResponse{}, wit.Denied.Errorf("%s: its redirect would carry a secret to another origin", subject)
			}
			next.Headers = slices.DeleteFunc(next.Headers, isCredential)
		}
		if o, err = s.admit(ctx, next); err != nil {
			return wit.HTTPResponse{}, explain(ctx, subject+" redirects", err)
		}
	}
}

// redirected is the request that a redirect asks for. As in browsers, most redirects turn a POST into a GET.
func (o *outgoing) redirected(status int, location string) wit.HTTPRequest {
	next := o.asked
	next.URL, next.Headers = location, slices.Clone(next.Headers)
	if target, err := o.url.Parse(location); err == nil {
		next.URL = target.String()
	}
	if status == http.StatusSeeOther && next.Method != "HEAD" || status <= http.StatusFound && next.Method == "POST" {
		next.Method, next.Body = "GET", nil
		next.Headers = slices.DeleteFunc(next.Headers, func(h wit.Header) bool { return strings.HasPrefix(strings.ToLower(h.Name), "content-") })
	}
	return next
}

func isCredential(h wit.Header) bool {
	return strings.EqualFold(h.Name, "Authorization") || strings.EqualFold(h.Name, "Cookie") || strings.Contains(h.Value, manifest.PlaceholderStart)
}

// read takes in a whole reply, which net/http decompresses as it goes, and scrubs it.
func (o *outgoing) read(response *http.Response, held *heldBytes) (wit.HTTPResponse, error) {
	if response.StatusCode == http.StatusSwitchingProtocols { // net/http hands over the bare connection, which no deadline ends
		return wit.HTTPResponse{}, wit.Failed.Errorf("the server switched to another protocol")
	}
	limit := o.grant.rules.maxMiB() << 20
	body, err := readAll(io.TeeReader(io.LimitReader(response.Body, limit+1), held), response.ContentLength)
	if err != nil {
		return wit.HTTPResponse{}, err
	}
	size := len(body)
	if int64(size) <= limit {
		body = o.scrubber.bytes(body)
	}
	isEncoded := slices.ContainsFunc(response.Header.Values("Content-Encoding"), func(name string) bool { return name != "" && !strings.EqualFold(name, "identity") })
	switch {
	case int64(len(body)) > limit:
		return wit.HTTPResponse{}, wit.TooLarge.Errorf("the reply is over the limit of %d MiB; ask for less", limit>>20)
	case isEncoded && size > 0 && len(o.scrubber.values) > 0:
		return wit.HTTPResponse{}, wit.Failed.Errorf("the reply is in an encoding that was not asked for, so it cannot be searched for secrets")
	case len(body) != size:
		response.Header.Del("Content-Length")
	}
	reply := wit.HTTPResponse{Status: int64(response.StatusCode), URL: o.url.String(), Body: body}
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		for _, value := range response.Header[name] {
			reply.Headers = append(reply.Headers, wit.Header{Name: o.scrubber.text(strings.ToLower(name)), Value: o.scrubber.text(value)})
		}
	}
	return reply, nil
}

// readAll allocates once for a body whose announced size is small enough to be taken on trust.
// "A request for 500 KB" takes 0.65 ms with it, and 0.75 ms with io.ReadAll.
func readAll(body io.Reader, size int64) ([]byte, error) {
	if size < 0 || size > 1<<20 {
		return io.ReadAll(body)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(body)
	return buffer.Bytes(), err
}
