// Command sender is a module that makes any request that it is told to, and tells all that it learns.
package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"rockpool/modules/sdk"
	"rockpool/wit"
)

var settings json.RawMessage

func init() {
	sdk.Settings(&settings)
	sdk.Tool("sender_settings", func(*sdk.Call, struct{}) (sdk.Result, error) { return sdk.Textf("%s", settings), nil })
	sdk.Tool("sender_send", send)
	sdk.Tool("sender_race", race)
}

func main() {}

func send(_ *sdk.Call, args struct {
	Method, URL, Body        string
	Header, Query            map[string]string
	Repeat, BodyMiB, Timeout int
	Crash, Brief             bool
}) (sdk.Result, error) {
	request := sdk.Request{
		Method: args.Method, URL: args.URL, Header: args.Header, Query: args.Query,
		Body: []byte(args.Body + strings.Repeat("x", args.BodyMiB<<20)), Timeout: time.Duration(args.Timeout) * time.Millisecond,
	}
	response, err := request.Send()
	for i := 0; i < args.Repeat && err == nil; i++ {
		response, err = request.Send()
	}
	switch {
	case args.Crash:
		panic("as told")
	case err != nil:
		return sdk.Result{}, fmt.Errorf("%s: %w", err.(*wit.Fault).Code, err)
	case args.Brief:
		return sdk.Textf("%d %d", response.Status, len(response.Body)), nil
	}
	return sdk.Textf("%d %s %v\n%s", response.Status, response.URL, response.Header, response.Body), nil
}

func race(_ *sdk.Call, args struct {
	URLs       []string
	All, Leave bool
	Timeout    int
}) (sdk.Result, error) {
	var requests []*sdk.Pending
	for _, url := range args.URLs {
		requests = append(requests, sdk.Request{URL: url}.Start())
	}
	if !args.All {
		first, err := sdk.First(time.Duration(args.Timeout)*time.Millisecond, requests...)
		if err != nil {
			return sdk.Result{}, err
		}
		for i, request := range requests {
			if i != first && !args.Leave {
				request.Cancel()
			}
		}
		requests = requests[first : first+1]
	}
	var bodies []string
	for _, request := range requests {
		response, err := request.Wait()
		if err != nil {
			return sdk.Result{}, err
		}
		bodies = append(bodies, fmt.Sprintf("%.40s", response.Body))
	}
	return sdk.Textf("%s", strings.Join(bodies, " ")), nil
}
