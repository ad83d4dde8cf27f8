package wire_test

import (
	"cmp"
	"testing"

	"icode/adapters/provider/wire"
	"icode/ports"
)

func TestFaultsAreClassifiedByWhatCanBeDone(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		want   ports.Failure
		limit  int
	}{
		{400, `{"error":{"message":"This model's maximum context length is 8,192 tokens. You sent 9000."}}`, ports.FailureOverflow, 8192},
		{400, `{"type":"error","error":{"message":"prompt is too long: 210000 tokens > 200000 maximum"}}`, ports.FailureOverflow, 200000},
		{500, `{"error":{"message":"request (5000 tokens) exceeds the available context size (4096 tokens)"}}`, ports.FailureOverflow, 4096},
		{400, `{"error":{"type":"exceed_context_size_error","message":"no room","n_ctx":512}}`, ports.FailureOverflow, 512},
		{400, `[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`, ports.FailureOverflow, 8},
		{0, `{"type":"error","code":"context_length_exceeded","message":"too much"}`, ports.FailureOverflow, 0},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}`, ports.FailureOverflow, 0},
		{413, `<html>too large</html>`, ports.FailureOverflow, 0},
		{429, `{"error":{"code":"insufficient_quota","message":"none left"}}`, ports.FailureQuota, 0},
		{400, `{"error":{"message":"Your credit balance is too low"}}`, ports.FailureQuota, 0},
		{429, `{"error":{"message":"You exceeded your current quota. Please retry in 3s","status":"RESOURCE_EXHAUSTED"}}`, ports.FailureTransient, 0},
		{400, `{"error":{"message":"API key not valid."}}`, ports.FailureAuth, 0},
		{400, `{"error":{"code":"content_filter"}}`, ports.FailureFiltered, 0},
		{400, `{"error":{"message":"messages.1.content.0: Invalid signature in thinking block"}}`, ports.FailureReasoning, 0},
		{400, `{"error":{"code":"invalid_encrypted_content"}}`, ports.FailureReasoning, 0},
		{400, `{"error":{"message":"Unsupported parameter: reasoning_effort"}}`, ports.FailureRejected, 0},
		{500, `{"error":{"message":"image input is not supported"}}`, ports.FailureImage, 0},
		{400, `{"error":{"message":"Output of tool call should be 'Input text'"}}`, ports.FailureImage, 0},
		{404, `{"error":"model 'image-coder' not found"}`, ports.FailureRejected, 0},
		{502, `<html><img src="image.png">Bad gateway</html>`, ports.FailureTransient, 0},
		{500, `<html><img src="image.png">Oops</html>`, ports.FailureTransient, 0},
		{0, `{"error":{"code":502,"message":"gone"}}`, ports.FailureTransient, 0},
		{400, `{"error":{"code":"1261","message":"Prompt too long"}}`, ports.FailureOverflow, 0},
		{400, `Please reduce the length of the messages or completion.`, ports.FailureOverflow, 0},
		{400, `prompt too long; exceeded max context length by 120 tokens`, ports.FailureOverflow, 0},
		{400, `Range of input length should be [1, 129024]`, ports.FailureOverflow, 129024},
		{400, `The input (9000 tokens) is longer than the model's context length (8192 tokens).`, ports.FailureOverflow, 8192},
		{400, `Input length 9 exceeds the maximum allowed input length of 8 tokens.`, ports.FailureOverflow, 8},
		{400, `prompt token count of 130000 exceeds the limit of 128000`, ports.FailureOverflow, 128000},
		{400, `Prompt has 9 tokens, but the configured context size is 8 tokens`, ports.FailureOverflow, 8},
		{400, `Prompt contains 9 tokens, too large for model with 8 maximum context length`, ports.FailureOverflow, 8},
		{400, `model is loaded with context length of only 4096 tokens`, ports.FailureOverflow, 4096},
		{400, `input length and max_tokens exceed context limit: 9 + 5 > 12`, ports.FailureOverflow, 12},
		{400, `decoded body exceeds 50331648 bytes`, ports.FailureOverflow, 0},
		{429, `Request too large for m on tokens per min (TPM): Limit 30000, Requested 45000.`, ports.FailureOverflow, 30000},
		{429, `Rate limit reached for m on tokens per min (TPM): Limit 30000, Used 29000.`, ports.FailureTransient, 0},
		{400, `ThrottlingException: Too many tokens, please wait before trying again.`, ports.FailureTransient, 0},
		{400, `must be at most 16384, the maximum value for max_tokens is less than the context_window`, ports.FailureRejected, 0},
		{429, `[{"error":{"message":"Quota exceeded for metric: x, limit: 0, model: m. Please retry in 11s"}}]`, ports.FailureQuota, 0},
		{429, `{"error":{"message":"Please retry in 9s","details":[{"quotaId":"RequestsPerDayPerProject"}]}}`, ports.FailureQuota, 0},
		{429, `{"error":{"message":"limit: 10. Retry in 9s","details":[{"quotaId":"RequestsPerMinute"}]}}`, ports.FailureTransient, 0},
		{429, `{"error":{"message":"Rate limit exceeded: free-models-per-day"}}`, ports.FailureQuota, 0},
		{429, `{"error":{"code":"1308","message":"已达到 5 小时的使用上限"}}`, ports.FailureQuota, 0},
		{429, `{"error":{"code":"1302","message":"High concurrency"}}`, ports.FailureTransient, 0},
		{400, `{"error":{"code":"tool_use_failed","message":"parameters for tool view_image did not match"}}`, ports.FailureMalformed, 0},
		{500, `{"error":"error parsing tool call: invalid character"}`, ports.FailureMalformed, 0},
		{422, `{"detail":[{"msg":"field required"}]}`, ports.FailureRejected, 0},
	} {
		fault := wire.ParseFault([]byte(test.body))
		fault.Status = cmp.Or(test.status, fault.Status)
		if got, limit := fault.Failure(), fault.ContextLimit(); got != test.want || limit != test.limit {
			t.Errorf("%d %s: got %s and limit %d", test.status, test.body, got, limit)
		}
	}
}
