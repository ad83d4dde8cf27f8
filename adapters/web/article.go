package web

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	minArticleBytes = 500
	// minPhraseBytes is the length from which a text is unlikely to be in a menu too.
	minPhraseBytes = 25
	// Readability cannot be interrupted, and its time grows with the nodes and their depth.
	maxArticleNodes = 30_000
	maxArticleDepth = 64

	pageTopMark = "[Above the article on the page:]"
	menusMark   = "[The site's menus and footers are left out.]"
)

// articleFirst makes a page start at its article, and takes out the menus around it.
// Readability only says where the article is: its own copy lacks whatever is not
// like prose, which in a reference page is the tables, signatures and indexes.
func articleFirst(document *html.Node) {
	phrases := articlePhrases(document)
	if len(phrases) == 0 {
		return
	}
	first, last := phrases[0], phrases[len(phrases)-1]
	dropped := false
	for _, node := range slices.Concat(before(first), after(last)) {
		dropped = dropFurniture(node) || dropped
	}
	body := dom.FindFirstNode(document, is(atom.Body))
	top := before(articleStart(first))
	if textBytes(top...) > 0 && !slices.ContainsFunc(top, holdsReference) {
		body.AppendChild(paragraph(pageTopMark))
		for _, node := range top {
			block := paragraph("")
			rename(block, atom.Div)
			node.Parent.RemoveChild(node)
			block.AppendChild(node)
			body.AppendChild(block)
		}
	}
	if dropped {
		body.AppendChild(paragraph(menusMark))
	}
}

// articlePhrases lists the longer texts of a page that Readability takes for its article.
func articlePhrases(document *html.Node) []*html.Node {
	if budget := maxArticleNodes; !affordable(document, 0, &budget) {
		return nil
	}
	parser := readability.NewParser()
	article, err := parser.ParseDocument(document, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	kept := map[string]bool{}
	for node := range article.Node.Descendants() {
		if text := strings.TrimSpace(node.Data); node.Type == html.TextNode && len(text) >= minPhraseBytes {
			kept[text] = true
		}
	}
	phrases := dom.FindAllNodes(document, func(node *html.Node) bool {
		return node.Type == html.TextNode && kept[strings.TrimSpace(node.Data)] && enclosing(node, atom.A) == nil
	})
	if textBytes(phrases...) < minArticleBytes {
		return nil
	}
	return phrases
}

func affordable(node *html.Node, depth int, budget *int) bool {
	*budget--
	for child := range node.ChildNodes() {
		if depth == maxArticleDepth || !affordable(child, depth+1, budget) {
			return false
		}
	}
	return *budget >= 0
}

// articleStart is the headline before an article's first phrase, or else the block that holds it.
func articleStart(first *html.Node) *html.Node {
	for _, node := range slices.Backward(before(first)) {
		if headlines := matching(node, is(atom.H1)); len(headlines) > 0 {
			headline := headlines[len(headlines)-1]
			return cmp.Or(enclosing(headline, atom.Article, atom.Table, atom.Ul, atom.Ol), headline)
		}
	}
	start := first.Parent
	for start.DataAtom != atom.Body && start.DataAtom != atom.Div && start.DataAtom != atom.Section {
		start = start.Parent
	}
	return cmp.Or(enclosing(start, atom.Article, atom.Main, atom.Table, atom.Ul, atom.Ol), start)
}

// dropFurniture removes the menus at or below a node, and reports whether there were any.
func dropFurniture(node *html.Node) (dropped bool) {
	if isFurniture(node) {
		node.Parent.RemoveChild(node)
		return textBytes(node) > 0
	}
	for _, child := range dom.AllChildElements(node) {
		dropped = dropFurniture(child) || dropped
	}
	return dropped
}

// isFurniture holds for what the page itself calls a menu or the like. Other lists of links may be its point.
func isFurniture(node *html.Node) bool {
	role := dom.GetAttributeOr(node, "role", "")
	named := slices.Contains([]atom.Atom{atom.Nav, atom.Header, atom.Footer, atom.Aside}, node.DataAtom) ||
		slices.Contains([]string{"navigation", "banner", "contentinfo", "complementary"}, role) ||
		namesFurniture(dom.GetAttributeOr(node, "id", "")+" "+dom.GetAttributeOr(node, "class", ""))
	if !named || holdsReference(node) || len(matching(node, is(atom.H1))) > 0 && enclosing(node, atom.Article) != nil {
		return false
	}
	return 2*textBytes(matching(node, is(atom.A))...) >= textBytes(node)
}

// namesFurniture reads ids and classes such as "top-navbar" or "siteFooter".
func namesFurniture(names string) bool {
	signs := []string{"menu", "sidebar", "footer", "masthead", "breadcrumb", "share", "social", "related", "promo"}
	words := strings.FieldsFunc(strings.ToLower(names), func(char rune) bool { return !unicode.IsLetter(char) })
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "nav") || // but not "unavailable"
			slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(word, sign) })
	})
}

func holdsReference(node *html.Node) bool { return len(matching(node, is(atom.Pre, atom.Table))) > 0 }

// before lists, in order, the largest parts of the body that end before a node starts.
func before(node *html.Node) []*html.Node {
	nodes := beside(node, dom.PrevSiblingNode)
	slices.Reverse(nodes)
	return nodes
}

func after(node *html.Node) []*html.Node { return beside(node, dom.NextSiblingNode) }

func beside(node *html.Node, step func(*html.Node) *html.Node) (nodes []*html.Node) {
	for ; node != nil && node.DataAtom != atom.Body; node = node.Parent {
		for sibling := step(node); sibling != nil; sibling = step(sibling) {
			nodes = append(nodes, sibling)
		}
	}
	return nodes
}

func is(tags ...atom.Atom) func(*html.Node) bool {
	return func(node *html.Node) bool { return slices.Contains(tags, node.DataAtom) }
}

// matching lists the outermost nodes that match, at or below one.
func matching(node *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	if match(node) {
		return []*html.Node{node}
	}
	for child := range node.ChildNodes() {
		found = append(found, matching(child, match)...)
	}
	return found
}

// enclosing is the outermost ancestor with one of the tags, if there is one.
func enclosing(node *html.Node, tags ...atom.Atom) (found *html.Node) {
	for ancestor := range node.Ancestors() {
		if slices.Contains(tags, ancestor.DataAtom) {
			found = ancestor
		}
	}
	return found
}

func textBytes(nodes ...*html.Node) (size int) {
	for _, node := range nodes {
		if node.Type == html.TextNode {
			size += len(strings.TrimSpace(node.Data))
		}
		for child := range node.ChildNodes() {
			size += textBytes(child)
		}
	}
	return size
}

func paragraph(text string) *html.Node {
	node := &html.Node{Type: html.ElementNode, DataAtom: atom.P, Data: "p"}
	node.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	return node
}
