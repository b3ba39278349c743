package dispatch

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"rockpool/host/dispatch/audit"
	"rockpool/host/grant/files"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// Function is one thing that a module can ask of the host.
type Function struct {
	// Request and Reply are its wire types, which a test compares with the WIT.
	Request, Reply reflect.Type

	serve func(ctx context.Context, c *call, message, buf []byte) ([]byte, error)
}

// Functions is all that a module can ask of the host, by name.
var Functions = map[string]Function{}

func init() {
	type session = files.Session
	itself := func(r wit.Target) wit.Target { return r }
	ofPlace := func(r wit.Place) wit.Target { return r.Target }
	ofSpan := func(r wit.Span) wit.Target { return r.Target }
	const reads, writes = false, true

	offerFiles(wit.Stat, reads, (*session).Stat, itself)
	offerFiles(wit.Read, reads, (*session).Read, ofSpan)
	offerFiles(wit.ReadRanges, reads, (*session).ReadRanges, func(r wit.RangesRequest) wit.Target { return r.Target })
	offerFiles(wit.Checksum, reads, (*session).Checksum, ofSpan)
	offerFiles(wit.List, reads, (*session).List, func(r wit.ListRequest) wit.Target { return r.Target })
	offerFiles(wit.Versions, reads, (*session).Versions, itself)
	offerFiles(wit.Lock, reads, (*session).Lock, ofPlace)
	offerFiles(wit.Write, writes, (*session).Write, func(r wit.WriteRequest) wit.Target { return r.Place.Target })
	offerFiles(wit.Mkdir, writes, (*session).Mkdir, ofPlace)
	offerFiles(wit.Trash, writes, (*session).Trash, itself)
	offerFiles(wit.Restore, writes, (*session).Restore, func(r wit.RestoreRequest) wit.Target { return r.Target })
	offerFiles(wit.Remove, writes, (*session).Remove, itself)
	offerFiles(wit.Move, writes, (*session).Move, func(r wit.MoveRequest) wit.Target {
		return wit.Target{Grant: r.Place.Target.Grant, Path: r.Place.Target.Path + " -> " + r.To}
	})
}

// offer adds a function. Its error reaches the module as a fault.
func offer[Request, Reply any](function wit.Func[Request, Reply], run func(context.Context, *call, Request) (Reply, error)) {
	Functions[string(function)] = Function{
		Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Reply](),
		serve: func(ctx context.Context, c *call, message, buf []byte) ([]byte, error) {
			var request Request
			if err := wit.Decode(message, &request); err != nil {
				return nil, err
			}
			reply, err := run(ctx, c, request)
			return wit.EncodeResult(buf, &reply, asFault(err)), nil
		},
	}
}

func offerFiles[Request, Reply any](
	function wit.Func[Request, Reply], writes bool,
	run func(*files.Session, context.Context, *files.Grant, Request) (Reply, error), targetOf func(Request) wit.Target,
) {
	offer(function, func(ctx context.Context, c *call, request Request) (reply Reply, err error) {
		target := targetOf(request)
		if grant := cmp.Or(c.module.files[target.Grant], c.typed[target.Grant]); grant == nil {
			err = wit.Denied.Errorf("this call has no grant named %.80q", target.Grant)
		} else {
			reply, err = run(&c.session, ctx, grant, request)
		}
		isCache := c.module.Manifest.Grants[target.Grant].Kind == manifest.Cache
		c.changed = c.changed || writes && err == nil && !isCache
		if !isCache || err != nil && !wit.NotFound.Is(err) { // a cache holds none of the user's files
			c.note(audit.Access{Action: string(function), Grant: target.Grant, Path: target.Path}, writes, err)
		}
		return reply, err
	})
}

// note adds an access to the call's audit record.
func (c *call) note(access audit.Access, notable bool, err error) {
	if err != nil {
		access.Fault = string(asFault(err).Code)
	}
	c.record.Add(access, notable || wit.Denied.Is(err))
}

func asFault(err error) *wit.Fault {
	if fault, ok := errors.AsType[*wit.Fault](err); ok || err == nil {
		return fault
	}
	return &wit.Fault{Code: wit.Failed, Message: "the host could not do that"} // any other text may name a host path
}
