package themeedit

import (
	"icode/adapters/tui/ui"
	"icode/adapters/tui/widget"
	"icode/domain/palette"
)

// grid is rows of colours to choose from. It scrolls if the picker is short of room.
type grid struct {
	picker  *picker
	rows    [][]palette.Colour
	columns int
	x, y    int
	top     int
	focused bool
}

// xtermGrid has the sixteen first colours, the cube as six squares, and the greys.
func xtermGrid(k *picker) *grid {
	rows := make([][]palette.Colour, 15)
	for index := range 256 {
		row, cube := 0, index-16
		switch {
		case index >= 232:
			row = 13 + (index-232)/12
		case index >= 16:
			row = 1 + cube/108*6 + cube/6%6
		}
		rows[row] = append(rows[row], palette.Xterm(uint8(index)))
	}
	return newGrid(k, rows, 18)
}

func ansiGrid(k *picker) *grid {
	rows := [][]palette.Colour{2: {{Kind: palette.Terminal}}}
	for index := range uint8(16) {
		rows[index/8] = append(rows[index/8], palette.Named(index))
	}
	return newGrid(k, rows, 8)
}

// newGrid starts at the colour nearest to the picker's.
func newGrid(k *picker, rows [][]palette.Colour, columns int) *grid {
	g := &grid{picker: k, rows: rows, columns: columns}
	for y, row := range rows {
		for x, colour := range row {
			best := g.rows[g.y][g.x]
			if colour == k.colour || (best != k.colour && distance(colour, k.colour) < distance(best, k.colour)) {
				g.x, g.y = x, y
			}
		}
	}
	return g
}

func distance(a, b palette.Colour) int {
	r, g, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return r*r + g*g + blue*blue
}

func (g *grid) Focus(on bool)  { g.focused = on }
func (g *grid) Height(int) int { return min(len(g.rows), g.picker.room) }

func (g *grid) choose(x, y int) {
	g.y = max(0, min(y, len(g.rows)-1))
	g.x = max(0, min(x, len(g.rows[g.y])-1))
	g.picker.setColour(g.rows[g.y][g.x])
}

func (g *grid) Draw(c ui.Canvas) {
	width, height := c.Size()
	size := max(1, width/g.columns)
	g.top = max(0, min(max(g.top, g.y-height+1), g.y, len(g.rows)-height))
	for y, row := range g.rows {
		for x, colour := range row {
			cell := c.Sub(x*size, y-g.top, size, 1).Swatch(colour)
			if colour.Kind == palette.Terminal {
				c.Line(size+1, y-g.top, ui.Span{Text: g.picker.pane.env.T("the terminal's default")})
			}
			switch here := x == g.x && y == g.y; {
			case here && colour == g.picker.colour:
				cell.Line((size-1)/2, 0, ui.Span{Text: "●"})
			case here && g.focused:
				cell.Line((size-1)/2, 0, ui.Span{Text: "○"})
			}
		}
	}
	c.OnMouse(func(m ui.Mouse) bool {
		switch m.Action {
		case ui.Press, ui.Drag:
			g.choose(m.X/size, m.Y+g.top)
		case ui.WheelUp:
			g.choose(g.x, g.y-1)
		case ui.WheelDown:
			g.choose(g.x, g.y+1)
		case ui.Release:
		}
		return true
	})
}

// Handle lets Up and Down leave the grid at its edges.
func (g *grid) Handle(input ui.Input) bool {
	switch name := widget.KeyName(input); {
	case name == "left":
		g.choose(g.x-1, g.y)
	case name == "right":
		g.choose(g.x+1, g.y)
	case name == "up" && g.y > 0:
		g.choose(g.x, g.y-1)
	case name == "down" && g.y < len(g.rows)-1:
		g.choose(g.x, g.y+1)
	case name == "space":
		g.choose(g.x, g.y)
	case name == "enter":
		g.choose(g.x, g.y)
		g.picker.confirm()
	default:
		return false
	}
	return true
}
