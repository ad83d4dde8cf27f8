package shell

// setTitle puts what the current chat is at first, where a narrow tab still shows it,
// unless other sessions wait for the user.
func (s *Shell) setTitle() {
	current := s.roster.current
	title := "icode · " + current.State.Subject()
	if phase := current.Phase(); phase != "" {
		title = phase + " · " + title
	}
	if waiting := s.roster.others(current).Waiting; waiting > 0 {
		title = "● " + s.env.T("%d waiting", waiting) + " · " + title
	}
	if title != s.title {
		s.title = title
		s.terminal.SetTitle(title)
	}
}
