package settings

import "icode/ports"

func notificationFields() []Field {
	on := func(key ports.BoolKey, label, help string) Field {
		return Field{Key: string(key), Type: Bool, Default: "true", Applies: Immediately, Label: label, Help: help}
	}
	return []Field{
		on(ports.Notifications, "Enable Notifications",
			"Let the chat notify you at all. Turning it off keeps the other choices."),
		on(ports.NotifyByDesktop, "Desktop popup",
			"Show a popup on the desktop. Without a desktop, as over SSH, the terminal is asked to."),
		on(ports.NotifyBySound, "Sound", "Play a sound. Without a desktop, it is the terminal's bell."),
		on(ports.QuietWhenFocused, "Suppress while icode is focused",
			"Send nothing while the chat's terminal is in front."),
		on(ports.NotifyOfApproval, "Approval required", "Notify when a call or a plan waits for your approval."),
		on(ports.NotifyOfQuestion, "Agent needs input", "Notify when the agent asks you something."),
		on(ports.NotifyOfFinish, "Agent finished", "Notify when a turn ends well."),
		on(ports.NotifyOfError, "Agent error", "Notify when a turn or a sub-agent fails."),
	}
}
