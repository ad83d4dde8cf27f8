package transcript

// NameKeys sets the keys that buttons and hints name. An empty one is left out.
func (v *View) NameKeys(retry, skip, abort, open string) {
	v.actions.RetryKey, v.actions.SkipKey, v.actions.AbortKey, v.actions.OpenKey = retry, skip, abort, open
}
