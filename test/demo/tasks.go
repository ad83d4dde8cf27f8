package main

import fake "icode/test/fakemodel"

const cartSource = `package shop

// Line is some of one article.
type Line struct {
	Cents, Count int
}

// Cart is what a customer is about to buy.
type Cart []Line

// Total is the price of it all, in cents.
func (c Cart) Total() (cents int) {
	for _, line := range c {
		cents += line.Cents * line.Count
	}
	return cents
}
`

const cartTest = `package shop

import "testing"

func TestTotal(t *testing.T) {
	cart := Cart{{Cents: 250, Count: 2}, {Cents: 99, Count: 1}}
	if got := cart.Total(); got != 599 {
		t.Errorf("the total is %d, want 599", got)
	}
}
`

func addCart(shell string) []fake.Step {
	return []fake.Step{
		fake.Reply(fake.Pace(0), read("price.go"), write("cart.go", cartSource)),
		fake.Reply(fake.Say("The cart keeps whole cents, as `Discount` does. Now a test for it."),
			write("cart_test.go", cartTest)),
		fake.Call(shell, fake.Args{"command": "go test -run Total ./..."}),
		fake.Say("`Cart.Total` sums the lines in cents, and `TestTotal` covers it."),
	}
}

const taxSource = `package shop

// WithTax adds a rate, in hundredths of a percent, to a price in cents.
func WithTax(cents, rate int) int {
	return cents + (cents*rate+5000)/10000
}
`

func addTax(string) []fake.Step {
	return []fake.Step{
		read("price.go"),
		fake.Call("ask_user", fake.Args{"questions": []fake.Args{{
			"header": "Rounding", "question": "Round the tax for each line, or once?",
			"options": []fake.Args{
				{"label": "Once", "description": "On the total, as most receipts do"},
				{"label": "For each line", "description": "The lines then add up exactly"},
			},
		}}}),
		write("tax.go", taxSource),
		fake.Say("`WithTax` rounds half up. Call it on a line or on the total, as you chose."),
	}
}

func review(string) []fake.Step {
	return []fake.Step{
		fake.Reply(fake.Pace(0), read("price.go"), read("price_test.go")),
		fake.Reply(fake.Think("Prices are whole cents. Where could a cent be lost, or a price go below zero?"),
			fake.Call("grep", fake.Args{"pattern": "cents"})),
		fake.Say("Whole cents are the right choice. Three things are open:\n\n" +
			"1. `Discount` takes any percentage, so 120 gives a **negative** price.\n" +
			"2. A price is a bare `int`, which nothing keeps from being added to a count.\n" +
			"3. No test has a price below one dollar, where rounding shows most."),
	}
}

const readme = "# shop\n\nPrices for a small shop, in whole cents.\n\n" +
	"```go\nshop.Discount(1999, 15) // 1699\n```\n\nRun the tests with `go test ./...`.\n"

func document(string) []fake.Step {
	return []fake.Step{
		read("price.go"),
		write("README.md", readme),
		fake.Say("The README has an example and how to test."),
	}
}
