package ports

import (
	"context"
	"errors"
	"fmt"
)

// Code names a category of error for programs. Codes are part of the JSON output.
type Code string

// The error codes.
const (
	CodeOther              Code = "error"
	CodeInterrupted        Code = "interrupted"
	CodeTimeout            Code = "timeout"
	CodeTaskFileNotFound   Code = "task_file_not_found"
	CodeTaskFileNotFile    Code = "task_file_not_file"
	CodeTaskFileUnreadable Code = "task_file_read_failed"
	CodeAgentNotFound      Code = "profile_not_found"
	CodeModelNotFound      Code = "model_profile_not_found"
	CodeModelNotConfigured Code = "model_not_configured"
	CodeSessionNotFound    Code = "session_not_found"
	CodeSessionAmbiguous   Code = "session_ambiguous"
	CodeSessionDirMissing  Code = "session_cwd_missing"
	CodeSessionBusy        Code = "session_busy"
	CodeSessionClosed      Code = "session_closed"
	CodeWorkingDirMissing  Code = "working_dir_missing"
	CodeTurnFailed         Code = "executor_error"
	CodeTurnRunning        Code = "turn_running"
	CodeNoTurn             Code = "no_turn"
	CodeMaxSteps           Code = "max_steps"
	CodeMaxCost            Code = "max_cost"
	CodeInvalidOutput      Code = "invalid_output"
	CodeNoAnswer           Code = "no_answer"
	CodeToolLoop           Code = "tool_loop"
	CodeStorage            Code = "storage_error"
	CodeSandbox            Code = "sandbox_unavailable"
	CodeHookBlocked        Code = "hook_blocked"
	CodeInvalidInput       Code = "invalid_input"
)

// Error is a failure that a person can act on: Message names the thing, the
// cause and the way out, and Detail keeps the original text that Message explains.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	// Failure is set if a request to the model failed. It is not stored.
	Failure Failure `json:"-"`
	cause   error
}

// Errorf makes a coded error. It wraps with %w as fmt.Errorf does.
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// AsError gives any non-nil error its coded form.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &Error{Code: CodeInterrupted, Message: "Interrupted.", cause: err}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: CodeTimeout, Message: "An operation timed out.", Detail: err.Error(), cause: err}
	}
	return &Error{Code: CodeOther, Message: err.Error(), cause: err}
}

// Warning is something worth knowing that stops nothing. It is also an Event.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Warnf makes a warning. Its code is a snake_case word for programs.
func Warnf(code, format string, args ...any) Warning {
	return Warning{Code: code, Message: fmt.Sprintf(format, args...)}
}
