package shell

// setTitle puts what the shown chat is at first, where a narrow tab still shows it.
func (s *Shell) setTitle() {
	title := "icode · " + s.shown.State.Subject()
	if phase := s.shown.Phase(); phase != "" {
		title = phase + " · " + title
	}
	if title != s.title {
		s.title = title
		s.terminal.SetTitle(title)
	}
}
