//go:build !linux

package snapshot

// notifier has nothing to tell here: no other system can be asked for all changes up to this
// very moment without a descriptor for each file or cgo. So every look is a scan.
type notifier struct{}

func newNotifier() *notifier                    { return nil }
func (*notifier) working() bool                 { return false }
func (*notifier) watch(string)                  {}
func (*notifier) distrust(string)               {}
func (*notifier) drain(string) ([]string, bool) { return nil, false }
func (*notifier) close()                        {}
