package dispatch

import (
	"context"

	"rockpool/host/dispatch/audit"
	"rockpool/host/grant/process"
	"rockpool/wit"
)

func init() {
	offerProcess(wit.Run, (*process.Grant).Run, func(r wit.RunRequest) (wit.Job, string) { return r.Job, r.Subcommand })
	offerProcess(wit.Ask, (*process.Grant).Ask, func(r wit.AskRequest) (wit.Job, string) { return r.Job, r.Tool })
}

// offerProcess adds a function of process grants. The audit log gets the
// program and its subcommand or tool, never a value: those hold what users search for.
func offerProcess[Request, Reply any](
	function wit.Func[Request, Reply],
	run func(*process.Grant, context.Context, Request) (Reply, error), subjectOf func(Request) (wit.Job, string),
) {
	offer(function, func(ctx context.Context, c *call, request Request) (reply Reply, err error) {
		job, action := subjectOf(request)
		access := audit.Access{Action: string(function), Grant: job.Grant}
		if grant := c.module.programs[job.Grant]; grant == nil {
			err = wit.Denied.Errorf("this call has no process grant named %.80q", job.Grant)
		} else {
			access.Path = grant.Program() + " " + action
			reply, err = run(grant, ctx, request)
			c.ran = c.ran || !wit.Denied.Is(err)
		}
		c.note(access, true, err)
		return reply, err
	})
}
