package e2e

import (
	"icode/test/harness"
)

type Object = harness.Object

// The JSON-RPC error codes.
const (
	RPCNoMethod  = -32601
	RPCBadParams = -32602
	RPCInternal  = -32603
)
