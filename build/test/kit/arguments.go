package kit

// LooseArguments are calls of the probe module's probe_arguments as models make them, each with a part of its answer.
var LooseArguments = []struct {
	Sent, Answer string
	Refused      bool
}{
	{`{"text":"a","ids":[1],"line":null,"all":null,"tags":null,"size":null}`, "text=a ids=[1] size=10.", false},
	{`{"text":"","ids":[1],"line":0,"all":"","tags":[],"size":""}`, "text= ids=[1] size=10.", false},
	{`{"text":"3","ids":"7","line":"3","all":"true","size":"0"}`, "text=3 ids=[7] size=0 line=3 all=true.", false},
	{`{"text":"a","ids":"[1234567890123456789]","all":"false","tags":"ops, db"}`, "ids=[1234567890123456789] size=10 all=false tags=ops|db.", false},
	{`{"text":"a","ids":[1],"tags":["ops,db"],"paths":["a, b.md"]}`, "tags=ops|db paths=a, b.md.", false},
	{`{"text":"a","ids":[1],"tags":"[\"ops\"]","paths":"a.md"}`, "tags=ops paths=a.md.", false},
	{`{"text":"a","ids":[1],"paths":"a, b.md"}`, "one item or several", true},
	{`{"text":null,"ids":[1]}`, "text: must be of type", true},
	{`{"text":"a","ids":[]}`, "ids: must have 1 or more items", true},
	{`{"text":"a","ids":[1],"all":"yes"}`, "all: must be of type", true},
	{`{"text":"a","ids":[1],"line":2.5}`, "line: must be of type", true},
	{`{"text":"a","ids":[1],"lin":2}`, "Parameters: all, ids (required), line", true},
}
