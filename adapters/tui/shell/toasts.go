package shell

// ToastColumns is how many columns, from the left, toasts may cover: not the theme editor's.
func (s *Shell) ToastColumns(screen int) int { return s.themes.Beside(screen) }
