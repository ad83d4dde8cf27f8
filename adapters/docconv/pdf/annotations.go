package pdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"icode/adapters/docconv/markup"
)

// annotations reads what lies on top of a page: form fields, comments and links.
type annotations struct {
	lib      pdfium.Pdfium
	document references.FPDF_DOCUMENT
	page     requests.Page
	words    []word
}

// read returns a line for each, and marks what it cannot read.
func (a annotations) read() []string {
	count, err := a.lib.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: a.page})
	if err != nil {
		return []string{"[annotations: left out]"}
	}
	var lines []string
	hasFields := false
	for i := range count.Count {
		line, isField, err := a.describe(i)
		if err != nil {
			line = "[annotation: left out]"
		}
		hasFields = hasFields || isField
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if hasFields {
		return append(a.fields(), lines...)
	}
	return lines
}

func (a annotations) describe(index int) (line string, isField bool, err error) {
	opened, err := a.lib.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: a.page, Index: index})
	if err != nil {
		return "", false, err
	}
	handle := opened.Annotation
	//nolint:errcheck // closing the instance frees it too
	defer a.lib.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: handle})
	kind, err := a.lib.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: handle})
	if err != nil {
		return "", false, err
	}
	label := "Comment"
	switch kind.Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		return "", true, nil
	case enums.FPDF_ANNOT_SUBTYPE_POPUP: // the window of another annotation
		return "", false, nil
	case enums.FPDF_ANNOT_SUBTYPE_LINK:
		if url := a.address(handle); url != "" {
			line = "Link: " + markup.Link(cmp.Or(a.covered(handle), url), url)
		}
		return line, false, nil
	case enums.FPDF_ANNOT_SUBTYPE_HIGHLIGHT, enums.FPDF_ANNOT_SUBTYPE_UNDERLINE, enums.FPDF_ANNOT_SUBTYPE_SQUIGGLY:
		label = fmt.Sprintf("Marked “%s”", a.covered(handle))
	case enums.FPDF_ANNOT_SUBTYPE_STRIKEOUT:
		label = fmt.Sprintf("Struck out “%s”", a.covered(handle))
	default:
		if a.entry(handle, "Contents") == "" {
			return "[stamp, drawing or attachment: left out]", false, nil
		}
	}
	if author := a.entry(handle, "T"); author != "" {
		label += " by " + author
	}
	return strings.TrimSuffix(label+": "+a.entry(handle, "Contents"), ": "), false, nil
}

func (a annotations) entry(handle references.FPDF_ANNOTATION, key string) string {
	reply, err := a.lib.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: handle, Key: key})
	if err != nil { // it need not be there
		return ""
	}
	return withNewlines(reply.Value)
}

func withNewlines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// address is where a link leads, unless that is within the file.
func (a annotations) address(handle references.FPDF_ANNOTATION) string {
	link, err := a.lib.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: handle})
	if err != nil {
		return ""
	}
	action, err := a.lib.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link.Link})
	if err != nil || action.Action == nil {
		return ""
	}
	request := &requests.FPDFAction_GetURIPath{Document: a.document, Action: *action.Action}
	uri, err := a.lib.FPDFAction_GetURIPath(request)
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}

// covered is the words under an annotation.
func (a annotations) covered(handle references.FPDF_ANNOTATION) string {
	reply, err := a.lib.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: handle})
	if err != nil {
		return ""
	}
	r := reply.Rect
	area := box{float64(r.Left), float64(r.Right), float64(min(r.Bottom, r.Top)), float64(max(r.Bottom, r.Top))}
	var texts []string
	for _, w := range a.words {
		if middle := (w.left + w.right) / 2; middle > area.left && middle < area.right && w.beside(area) {
			texts = append(texts, w.text)
		}
	}
	return strings.Join(texts, " ")
}

func (a annotations) fields() []string {
	form, err := a.lib.GetForm(&requests.GetForm{Page: a.page})
	if err != nil {
		return []string{"[form fields: left out]"}
	}
	var lines []string
	for _, field := range form.Fields {
		if field.Type == enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON {
			continue
		}
		name := field.Name
		if field.ToolTip != "" && field.ToolTip != name {
			name += " (" + field.ToolTip + ")"
		}
		lines = append(lines, "Form field "+name+": "+cmp.Or(withNewlines(fieldValue(field)), "(empty)"))
	}
	return lines
}

func fieldValue(field responses.FormField) string {
	switch {
	case field.Type == enums.FPDF_FORMFIELD_TYPE_SIGNATURE:
		return "[signature: left out]"
	case field.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX && field.IsChecked != nil && *field.IsChecked:
		return "☒"
	case field.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX:
		return "☐"
	case len(field.Values) > 0:
		return strings.Join(field.Values, ", ")
	case field.Value != nil:
		return *field.Value
	}
	return ""
}

// noteExtras tells of what a file holds outside its pages.
func noteExtras(lib pdfium.Pdfium, document references.FPDF_DOCUMENT, w *markup.Writer) {
	attached, err := lib.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: document})
	if err == nil && attached.AttachmentCount > 0 {
		w.Note("Attached files are left out: %d.", attached.AttachmentCount)
	}
	form, err := lib.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: document})
	if err == nil && form.FormType == enums.FPDF_FORMTYPE_XFA_FULL {
		w.Note("The file is an XFA form, whose fields are left out.")
	}
}
