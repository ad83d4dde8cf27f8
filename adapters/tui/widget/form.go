package widget

import (
	"slices"

	"icode/adapters/tui/ui"
)

// shrinker is a block that scrolls by itself, so it can do with fewer rows.
type shrinker interface{ leastHeight() int }

// Form stacks blocks and moves the focus among its controls, with Tab, the
// arrows and the mouse. Short of room, it shrinks its texts and lists, then
// drops its gaps, then scrolls.
type Form struct {
	blocks  []Block
	current int // the block that has the focus; -1 if none can
	focused bool
	view    viewport
	// roaming is set while the user scrolls away from the focus.
	roaming bool
}

// NewForm starts at the first control.
func NewForm(blocks ...Block) *Form {
	f := &Form{blocks: blocks}
	f.current = slices.IndexFunc(blocks, func(b Block) bool { _, ok := b.(Control); return ok })
	return f
}

// Current is the control that has the focus, or nil.
func (f *Form) Current() Control {
	if f.current < 0 {
		return nil
	}
	return f.blocks[f.current].(Control)
}

// Focus implements Control.
func (f *Form) Focus(on bool) {
	if f.focused = on; f.current >= 0 {
		f.Current().Focus(on)
	}
}

// MoveTo gives one of the form's controls the focus.
func (f *Form) MoveTo(control Control) {
	at := slices.IndexFunc(f.blocks, func(b Block) bool { c, ok := b.(Control); return ok && c == control })
	if f.roaming = false; at < 0 || at == f.current {
		return
	}
	f.Current().Focus(false)
	f.current = at
	control.Focus(f.focused)
}

// step moves the focus to the next control in a direction.
func (f *Form) step(direction int, around bool) bool {
	count := len(f.blocks)
	for distance := 1; distance < count; distance++ {
		at := f.current + direction*distance
		if !around && (at < 0 || at >= count) {
			break
		}
		block := f.blocks[(at+count)%count]
		if buttons, ok := block.(*Buttons); ok && buttons.allDisabled() {
			continue
		}
		if control, ok := block.(Control); ok {
			f.MoveTo(control)
			return true
		}
	}
	return false
}

// Handle implements Control.
func (f *Form) Handle(input ui.Input) bool {
	if current := f.Current(); current != nil && current.Handle(input) {
		f.roaming = false
		return true
	}
	for _, block := range f.blocks {
		if text, ok := block.(*Text); ok && text.Handle(input) {
			return true
		}
	}
	switch KeyName(input) {
	case "tab":
		return f.step(1, true)
	case "shift+tab":
		return f.step(-1, true)
	case "down", "enter":
		return f.step(1, false) || f.roam(1)
	case "up":
		return f.step(-1, false) || f.roam(-1)
	case "pgdn":
		return f.roam(f.view.page())
	case "pgup":
		return f.roam(-f.view.page())
	}
	return false
}

func (f *Form) roam(rows int) bool {
	moved := f.view.scroll(rows)
	f.roaming = f.roaming || moved
	return moved
}

// Height implements Block.
func (f *Form) Height(width int) int { return sum(f.wishes(width)) }

func (f *Form) wishes(width int) []int {
	alignLabels(f.blocks, width)
	heights := make([]int, len(f.blocks))
	for i, block := range f.blocks {
		heights[i] = block.Height(width)
	}
	return heights
}

// fit shares the rows out. The sum is larger than height if the form must scroll.
func (f *Form) fit(width, height int) []int {
	heights := f.wishes(width)
	shrink := func(floor int) {
		for i, block := range f.blocks {
			if s, ok := block.(shrinker); ok {
				heights[i] -= max(0, min(sum(heights)-height, heights[i]-max(floor, s.leastHeight())))
			}
		}
	}
	shrink(height / 2)
	for i, block := range slices.Backward(f.blocks) {
		if _, ok := block.(Gap); ok && height < sum(heights) && sum(heights) < 2*height {
			heights[i] = 0
		}
	}
	shrink(0)
	return heights
}

// Draw implements Block.
func (f *Form) Draw(c ui.Canvas) {
	width, height := c.Size()
	heights := f.fit(width, height)
	if sum(heights) > height {
		width -= barWidth
		heights = f.fit(width, height)
	}
	f.view.resize(height, sum(heights))
	if f.current >= 0 && !f.roaming {
		f.revealCurrent(heights)
	}
	c.OnMouse(f.view.wheel)
	y := -f.view.top
	for i, block := range f.blocks {
		stranded := f.isTitle(i) && i+1 < len(f.blocks) && y > 0 && y+heights[i] >= height
		if y < height && y+heights[i] > 0 && !stranded {
			f.drawBlock(c.Sub(0, y, width, heights[i]), block)
		}
		y += heights[i]
	}
	f.view.drawBar(c)
	c.OnMouse(func(m ui.Mouse) bool {
		f.roaming = f.roaming || m.Action != ui.Press || m.X >= width
		return false
	})
}

// revealCurrent scrolls to the control that has the focus, and to its title if both fit.
func (f *Form) revealCurrent(heights []int) {
	if above := f.current - 1; above >= 0 && f.isTitle(above) {
		f.view.reveal(sum(heights[:above]), heights[above])
	}
	f.view.reveal(sum(heights[:f.current]), heights[f.current])
}

func (f *Form) isTitle(at int) bool {
	_, ok := f.blocks[at].(Title)
	return ok
}

func (f *Form) drawBlock(c ui.Canvas, block Block) {
	block.Draw(c)
	if control, ok := block.(Control); ok {
		c.OnMouse(func(m ui.Mouse) bool {
			if m.Action == ui.Press {
				f.MoveTo(control)
			}
			return false // the control gets the press too
		})
	}
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
